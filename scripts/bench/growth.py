#!/usr/bin/python3
"""How time and memory grow from 1,000 objects to 10,000, and `check`'s memory figure against the real peak."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import common_parser
from bench.system import ROOT, hardware, install_tools, run, scratch, table

Settings = dict[str, Any]

CAMERA = {"position": [0, 90, 140], "look_at": [0, 0, 0]}
SMALL = {"size": 128, "samples": 16, "denoise": False}


def crowd(count: int, shape: str, **keys: Any) -> list[Settings]:
    """Objects of different sizes, which fill the same floor whatever their number."""
    side = round(count**0.5)
    step = 100 / side
    return [
        {
            "shape": shape,
            "size": step * (0.4 + 0.3 * index / count),
            "position": [index % side * step - 50, 0, index // side * step - 50],
            **keys,
        }
        for index in range(count)
    ]


def fitted(shape: str, layer: str) -> Callable[[int, Path], Settings]:
    return lambda count, _: {"camera": CAMERA, "objects": crowd(count, shape, layers=[{layer: {"progress": 0.5}}])}


def framed(count: int, _: Path) -> Settings:
    orbit = {"angle": {"keys": {"1": 0, "241": 360}}}
    return {"frames": "1-240", "camera": {"orbit": orbit}, "objects": crowd(count, "sphere")}


def blurred(count: int, _: Path) -> Settings:
    spin = {"keys": {"0": [0, 0, 0], "2": [0, 90, 0]}}
    objects = crowd(count, "box", rotation=spin, layers=[{"dissolve": {"progress": 0.5}}])
    return {"camera": {**CAMERA, "shutter": 0.5}, "objects": objects}


def painted(count: int, _: Path) -> Settings:
    return {"camera": CAMERA, "objects": crowd(count, "box", material={"color": "#c04030"})}


def included(count: int, folder: Path) -> Settings:
    from bench.hoarfrost import write_scene

    for index, box in enumerate(crowd(count, "box")):
        part = {"materials": {f"m{index}": {"roughness": index / count}}, "objects": [{**box, "material": f"m{index}"}]}
        write_scene(folder / f"{index}.yaml", part)
    return {"camera": CAMERA, "include": [f"{index}.yaml" for index in range(count)]}


CROWDS = {
    "Boxes, each with its own `progress` frost": fitted("box", "frost"),
    "Boxes, each with its own `progress` dissolve": fitted("box", "dissolve"),
    "Spheres of 16,000 triangles, likewise": fitted("sphere", "dissolve"),
    "Spinning, dissolving boxes with motion blur": blurred,
    "Spheres, framed over an orbit of 240 frames": framed,
    "Boxes with equal materials": painted,
    "Includes, each with a box and a material": included,
}

JOBS = {
    "The demo": ["scenes/demo.yaml"],
    "A dissolve, 1920x1080": ["scenes/dissolve.yaml", "-f", "20-27", "--set", "render.size=1920x1080"],
    "Frost, not denoised": ["scenes/demo.yaml", "--set", "render={samples: 4, denoise: false}"],
}


def growth_rows(program: Path) -> list[list[str]]:
    from bench.hoarfrost import write_scene

    rows = []
    for name, make in CROWDS.items():
        runs = []
        for count in (1000, 10000):
            with scratch() as folder:
                settings = {**make(count, Path(folder)), "render": SMALL, "output": ["####.png"]}
                runs.append(run([program, "render", write_scene(Path(folder, "scene.yaml"), settings), "-f", "1"]))
        times = [f"{finished.seconds:.2f} s" for finished in runs]
        rows.append([name, *times, f"{runs[1].seconds / runs[0].seconds:.1f}x", f"{runs[1].peak_bytes / 1e6:.0f} MB"])
    return rows


def memory_rows(program: Path, thread_counts: list[int]) -> list[list[str]]:
    rows = []
    for name, job in JOBS.items():
        for threads in thread_counts:
            with scratch() as folder:
                words: list[str | Path] = ["-C", ROOT, *job, "-o", Path(folder, "#.png"), "--threads", str(threads)]
                checked = run([program, "check", *words])
                peak = run([program, "render", *words]).peak_bytes / 1e6
            said = float(re.findall(r"memory: about (\d+)", checked.stdout)[0])
            figures = [f"{said:.0f} MB", f"{peak:.0f} MB", f"{said / peak - 1:+.0%}"]
            rows.append([name, str(threads), f"{checked.seconds:.1f} s", *figures])
    return rows


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("--threads", type=int, nargs="*", default=[2, 16], help="for the memory figures")
    options = parser.parse_args()
    install_tools()
    print(f"{hardware()}.\n")
    print(
        table(["Scene", "1,000", "10,000", "Ratio (limit 12)", "Peak memory"], growth_rows(options.program)), flush=True
    )
    headings = ["Job", "Threads", "`check` takes", "It says", "Real peak", "Error (limit 25%)"]
    print(table(headings, memory_rows(options.program, options.threads)))


if __name__ == "__main__":
    main()
