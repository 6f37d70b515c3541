#!/usr/bin/python3
"""Times two whole jobs on the models given: the default itch turntable, and a 60-frame frost sequence."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import common_parser
from bench.system import hardware, install_tools, run, scratch, table

FRAMES, SIZE, SAMPLES = 60, 512, 16


def turntable(program: Path, model: Path) -> list[str]:
    with scratch() as name:
        folder = Path(name)
        finished = run([program, "turntable", model, "--frost", "--for", "itch", "-o", folder / "itch.gif"])
        frames = next(folder.glob("*/*.png"))
        pattern = frames.with_name(frames.name.replace(frames.name.split(".")[-2], "####"))
        print(run([Path(__file__).with_name("gif_quality.py"), pattern, 3_000_000, program]).stdout)
        size = (folder / "itch.gif").stat().st_size
    return [f"{finished.seconds:.1f} s", f"{finished.peak_bytes / 1e6:.0f} MB", f"{size / 1e6:.2f} MB GIF"]


def sequence(program: Path, model: Path, hdri: Path, shared: bool) -> list[str]:
    from bench.hoarfrost import write_scene

    frost = {"frost": {"frost_amount": {"keys": {1: 0, FRAMES: 1}}}}
    render = {"size": SIZE, "samples": SAMPLES, "bounces": 6, "denoise": False, "noise_threshold": 0, "clamp": 0}
    settings = {
        "frames": f"1-{FRAMES}",
        "environment": {"image": str(hdri)},
        "objects": [{"shape": "plane", "size": 40}, {"mesh": str(model), "layers": [frost]}],
        "render": render | {"share_frames": shared},
        "output": ["####.exr", "####.png"],
    }
    with scratch() as folder:
        finished = run([program, "render", write_scene(Path(folder, "scene.yaml"), settings)])
    rate = FRAMES * SIZE**2 * SAMPLES / finished.seconds / 1e6
    return [f"{finished.seconds:.1f} s", f"{finished.peak_bytes / 1e6:.0f} MB", f"{rate:.1f} million samples a second"]


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL")
    parser.add_argument("--hdri", type=Path, help="for the sequence, instead of a generated sky")
    options = parser.parse_args()
    install_tools()
    from bench.shots import default_hdri

    program, hdri = options.program.resolve(), (options.hdri or default_hdri()).resolve()
    rows = []
    for model in (model.resolve() for model in options.models):
        rows.append([model.stem, "itch turntable", *turntable(program, model)])
        rows.append([model.stem, "frost sequence", *sequence(program, model, hdri, shared=True)])
        rows.append([model.stem, "the same, unshared", *sequence(program, model, hdri, shared=False)])
    print(f"{hardware()}\n\n{table(['Model', 'Job', 'Time', 'Peak memory', ''], rows)}")


if __name__ == "__main__":
    main()
