#!/usr/bin/python3
"""Times whole default jobs against those of 0.1.0, and holds each program's frames against its own converged ones."""

import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import common_parser, names_from
from bench.system import ROOT, hardware, install_tools, note, run, scratch, table

RELEASE = "c793540"
JOBS = ["growth", "dissolve", "turn", "glass", "blur", "itch"]
CONVERGED = ["samples=384", "noise_threshold=0", "share_frames=false", "seed=9"]


@dataclass
class Job:
    name: str
    scene: Path
    frames: str  # that are timed
    judged: int  # with the frame after it
    small: str  # the size at which it is judged
    settings: tuple[str, ...] = ()


def set_options(settings: list[str]) -> list[str]:
    return [f"--set={setting}" for setting in settings]


def released_scene(name: str, folder: Path) -> Path:
    text = run(["git", "-C", ROOT, "show", f"{RELEASE}:scenes/{name}.yaml"]).stdout
    (folder / f"{name}.yaml").write_text(text.replace("assets/", f"{ROOT}/scenes/assets/"))
    return folder / f"{name}.yaml"


def turn_scene(old: Path, model: Path, folder: Path) -> Path:
    """The older program's own turntable, which both can read."""
    scene = folder / f"{model.stem}.yaml"
    quick = ["--set=render.size=16", "-o", folder / f"{model.stem}.gif"]
    run([old, "turntable", model, "--write-scene", scene, *quick])
    return scene


def quality(program: Path, job: Job, folder: Path) -> tuple[float, float]:
    """The RMS error, and that of the change from one frame to the next, in 8-bit levels."""
    import numpy as np

    from modelling.images import read_rgb
    from modelling.mesh import Array

    def pair(settings: list[str]) -> list[Array]:
        options = set_options([*job.settings, f"render.size={job.small}", *(f"render.{each}" for each in settings)])
        frames = f"{job.judged}-{job.judged + 1}"
        run([program, "render", job.scene, "-f", frames, "-o", folder / "#.png", "--force", *options])
        return [255 * read_rgb(folder / f"{job.judged + step}.png") for step in range(2)]

    errors = np.subtract(pair([]), pair(CONVERGED))
    return float(np.sqrt(np.mean(errors**2))), float(np.sqrt(np.mean((errors[1] - errors[0]) ** 2)))


def seconds(command: list[object]) -> float:
    with scratch() as folder:
        return run([*command, "-o", Path(folder, "job.gif")]).seconds


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("old", type=Path, help=f"the program built at {RELEASE}")
    parser.add_argument("model", type=Path, help="for the turntables")
    parser.add_argument("glass", type=Path, help="a model of glass")
    parser.add_argument("--jobs", type=names_from(JOBS), default=",".join(JOBS), help="which to run")
    options = parser.parse_args()
    install_tools()
    programs = [options.old.resolve(), options.program.resolve()]
    rows = []

    def add_row(name: str, command: list[object], *more: str) -> None:
        old, new = (seconds([program, *command]) for program in programs)
        rows.append([name, f"{old:.1f} s", f"{new:.1f} s", f"{old / new:.2f}x", *more])
        note(" ".join(rows[-1]))

    with scratch() as name:
        folder = Path(name)
        turn, glass = (turn_scene(programs[0], model.resolve(), folder) for model in (options.model, options.glass))
        cover = ("render.size=[630,500]",)
        # The growth is judged where a block ends, since that is where it flickers most.
        for job in [
            Job("growth", released_scene("demo", folder), "1-48", 32, "[360,200]"),
            Job("dissolve", released_scene("dissolve", folder), "1-24", 21, "[320,240]"),
            Job("turn", turn, "1-25", 10, "[316,250]", cover),
            Job("glass", glass, "1-8", 10, "[252,200]", cover),
            Job("blur", turn, "1-8", 10, "[316,250]", (*cover, "camera.shutter=0.5")),
        ]:
            if job.name not in options.jobs:
                continue
            old, new = (quality(program, job, folder) for program in programs)
            command = ["render", job.scene, "-f", job.frames, *set_options(list(job.settings))]
            add_row(job.name, command, *(f"{was:.2f}, {now:.2f}" for was, now in zip(old, new, strict=True)))
    for effect in ("--frost", "--dissolve") if "itch" in options.jobs else ():
        add_row(f"itch {effect}", ["turntable", options.model, effect, "--for", "itch"], "", "")
    header = ["Job", "0.1.0", "Now", "Gain", "Error then, now", "Flicker then, now"]
    print(f"{hardware()}\n\n{table(header, rows)}")


if __name__ == "__main__":
    main()
