#!/usr/bin/python3
"""Times whole jobs and single frames against Cycles and OSPRay at equal error, and plots error against time.

Generated models and converged pictures are kept in build-bench/. Run it on an otherwise idle machine.
"""

import argparse
import json
from dataclasses import asdict

from bench.options import add_blender_option, add_scene_options, common_parser, names_from
from bench.system import CommandError, hardware, install_tools, note, table

SCENES = ["prop", "frost", "dissolve", "glass", "foliage", "skinned", "dense"]
ROW_NAMES = "jobs,frames,layers,threads,growth"


def parse_options() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add_scene_options(parser, "benchmark")
    add_blender_option(parser)
    parser.add_argument("--rows", type=names_from(ROW_NAMES.split(",")), default=ROW_NAMES, help="what to measure")
    parser.add_argument("--peers", type=names_from(["cycles", "ospray"]), default="cycles,ospray", help="'' for none")
    parser.add_argument("--reuse-peers", action="store_true", help="take the peers' last figures, while tuning")
    parser.add_argument("--samples", type=int, default=64, help="Cycles' error at this count is the one to reach")
    parser.add_argument("--job-size", type=int, default=512, help="pixels on a side in the whole jobs")
    options = parser.parse_args()
    if options.samples < 8:
        parser.error("--samples must be 8 or more")
    return options


def main() -> None:
    options = parse_options()
    with_ospray = "ospray" in options.peers and "frames" in options.rows
    install_tools(ospray=with_ospray)

    from bench import ospray
    from bench.blender import Blender
    from bench.cycles import Cycles
    from bench.hoarfrost import Hoarfrost
    from bench.measure import Meter
    from bench.plot import plot
    from bench.renderer import Renderer
    from bench.rows import ROWS, Bench, scene_table
    from bench.shots import BOUNCES, choose_subjects, default_hdri
    from bench.whole_job import SCALING

    ours = Hoarfrost(options.program)
    blender = Blender(options.blender)
    peers: list[Renderer] = [Cycles(blender)] if "cycles" in options.peers else []
    if with_ospray:
        if ospray.installed():
            peers.append(ospray.Ospray(blender))
        else:
            note("Skipping OSPRay, which is not installed.")
    options.out.mkdir(parents=True, exist_ok=True)
    job_scenes = [] if options.models else ["statue"]
    bench = Bench(
        ours,
        blender,
        {peer.name: peer for peer in peers},
        Meter(reference_samples=4 * options.samples, reuse_peers=options.reuse_peers),
        choose_subjects(options.scenes, options.models, SCENES) if "frames" in options.rows else [],
        choose_subjects(options.scenes, options.models, job_scenes) if "jobs" in options.rows else [],
        options.hdri or default_hdri(),
        options.size,
        options.samples,
        options.job_size,
        options.out,
    )
    failures = []
    for row in options.rows:
        try:
            ROWS[row](bench)
        except CommandError as error:
            failures.append(f"{row}: {error}")

    facts = [hardware(), *(renderer.version for renderer in [ours, *peers])]
    facts.append(f"Lit by {bench.hdri.name}")
    if "jobs" in options.rows:
        facts.append(f"Whole jobs: {options.job_size}x{options.job_size}, model file to denoised GIF. {SCALING}")
    if set(options.rows) - {"jobs"}:
        facts.append(f"Frames: {options.size}x{options.size}, {BOUNCES} bounces, {options.samples} samples")
    if options.reuse_peers:
        facts.append("The peers' figures may come from an earlier run.")
    sections = ["".join(f"- {fact}\n" for fact in facts), table(["Work", "Measured", "Goal", "", ""], bench.verdicts)]
    if bench.scenes:
        sections.append(scene_table(bench.scenes))
        (options.out / "error-against-time.svg").write_text(plot(bench.scenes))
        (options.out / "curves.json").write_text(json.dumps(bench.scenes, default=asdict, indent=1))
    (options.out / "report.md").write_text("\n".join(sections))
    print("\n".join(sections))
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
