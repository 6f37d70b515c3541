#!/usr/bin/python3
"""Load time and peak memory against triangle count, and the time to update a skinned mesh for a frame."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import common_parser
from bench.system import Finished, hardware, install_tools, run, scratch, table

SKINNED_FRAMES = 100


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("--millions", type=float, nargs="+", default=[1, 2, 5, 10], help="triangle counts")
    options = parser.parse_args()
    install_tools()

    from bench.hoarfrost import seconds_per_frame, write_scene
    from bench.shots import figure_model, rock_model

    def render(model: dict[str, object], frames: int = 1) -> Finished:
        """So few rays that only loading and updating count."""
        settings = {
            "frames": f"1-{frames}",
            "camera": {"position": [0, 1, 4], "look_at": [0, 0.8, 0]},
            "environment": {"color": "#ffffff"},
            "objects": [model],
            "render": {"size": [16, 16], "samples": 1, "denoise": False},
            "output": ["####.png"],
        }
        with scratch() as folder:
            return run(
                [options.program, "render", write_scene(Path(folder, "scene.yaml"), settings), "--progress", "json"]
            )

    empty = render({"mesh": str(rock_model(48))})
    rows = []
    for millions in options.millions:
        loaded = render({"mesh": str(rock_model(round(millions * 1e6)))})
        seconds, memory = loaded.seconds - empty.seconds, loaded.peak_bytes - empty.peak_bytes
        totals = [f"{loaded.seconds:.2f} s", f"{loaded.peak_bytes / 1e6:.0f} MB"]
        rows.append([f"{millions:g} million", *totals, f"{seconds / millions:.2f} s", f"{memory / millions / 1e6:.0f}"])
    print(f"{hardware()}. The rates leave out starting: {empty.seconds:.2f} s, {empty.peak_bytes / 1e6:.0f} MB.\n")
    print(table(["Triangles", "Load and build", "Peak memory", "Time a million", "Bytes a triangle (goal 200)"], rows))
    # At this speed no two frames show the same pose.
    walking = render({"mesh": str(figure_model()), "animation": {"speed": 0.2}}, SKINNED_FRAMES)
    print(f"A skinned mesh of 100,000 triangles: {1000 * seconds_per_frame(walking):.1f} ms a frame (goal 30)")


if __name__ == "__main__":
    main()
