#!/usr/bin/python3
"""Times hoarfrost, Cycles and OSPRay at equal error, prints the ratios and plots error against time.

Generated models and converged pictures are kept in build-bench/. Run it on an otherwise idle machine.
"""

import argparse
import json
from dataclasses import asdict

from bench.options import add_scene_options, common_parser, names_from
from bench.system import CommandError, hardware, install_tools, note, table

SCENES = ["prop", "frost", "dissolve", "glass", "foliage", "skinned", "dense"]
ROW_NAMES = "frames,film,layers,threads,growth"


def parse_options() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add_scene_options(parser, "benchmark")
    parser.add_argument("--rows", type=names_from(ROW_NAMES.split(",")), default=ROW_NAMES, help="what to measure")
    parser.add_argument("--peers", type=names_from(["cycles", "ospray"]), default="cycles,ospray", help="'' for none")
    parser.add_argument("--reuse-peers", action="store_true", help="take the peers' last figures, while tuning")
    parser.add_argument("--samples", type=int, default=64, help="Cycles' error at this count is the one to reach")
    parser.add_argument("--film-frames", type=int, default=25, help="frames of the denoised turntable")
    options = parser.parse_args()
    if options.samples < 8:
        parser.error("--samples must be 8 or more")
    return options


def main() -> None:
    options = parse_options()
    install_tools("blender", ospray="ospray" in options.peers)

    from bench import ospray
    from bench.cycles import Cycles
    from bench.hoarfrost import Hoarfrost
    from bench.measure import Meter
    from bench.plot import plot
    from bench.renderer import Renderer
    from bench.rows import ROWS, Bench, scene_table
    from bench.shots import BOUNCES, choose_subjects, default_hdri

    ours = Hoarfrost(options.program)
    peers: list[Renderer] = [Cycles()] if "cycles" in options.peers else []
    if "ospray" in options.peers:
        if ospray.installed():
            peers.append(ospray.Ospray())
        else:
            note("Skipping OSPRay, which is not installed.")
    options.out.mkdir(parents=True, exist_ok=True)
    bench = Bench(
        ours,
        {peer.name: peer for peer in peers},
        Meter(reference_samples=4 * options.samples, reuse_peers=options.reuse_peers),
        choose_subjects(options.scenes, options.models, SCENES) if "frames" in options.rows else [],
        options.hdri or default_hdri(),
        options.size,
        options.samples,
        options.film_frames,
        options.out,
    )
    failures = []
    for row in options.rows:
        try:
            ROWS[row](bench)
        except CommandError as error:
            failures.append(f"{row}: {error}")

    facts = [hardware(), *(renderer.version for renderer in [ours, *peers])]
    facts.append(f"{options.size}x{options.size}, {BOUNCES} bounces, {bench.hdri.name}, {options.samples} samples")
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
