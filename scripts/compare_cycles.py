#!/usr/bin/python3
"""Renders the same glTF, HDRI and camera to convergence in hoarfrost and Cycles, and prints how they differ.

Each PNG shows hoarfrost, Cycles, and their difference four times enlarged about mid grey (lighter where we are).
"""

from dataclasses import replace

from bench.options import add_blender_option, add_scene_options, common_parser
from bench.system import install_tools, table

NOTICEABLE = 0.03
PATCH = 8


def main() -> None:
    parser = common_parser(__doc__)
    add_scene_options(parser, "compare")
    add_blender_option(parser)
    parser.add_argument("--samples", type=int, default=256, help="for each picture")
    options = parser.parse_args()
    install_tools()

    import numpy as np

    from bench.blender import Blender
    from bench.cycles import Cycles
    from bench.error import distance, tone_mapped
    from bench.hoarfrost import Hoarfrost
    from bench.measure import converged
    from bench.renderer import Renderer
    from bench.shots import choose_subjects, default_hdri
    from modelling.images import write_image

    options.out.mkdir(parents=True, exist_ok=True)
    blender = Blender(options.blender)
    renderers: list[Renderer] = [Hoarfrost(options.program), Cycles(blender)]
    patches = options.size // PATCH
    rows = []
    for subject in choose_subjects(options.scenes, options.models, ["prop", "statue", "glass", "foliage", "skinned"]):
        shot = replace(blender.staged(subject, options.hdri or default_hdri(), patches * PATCH), matte_floor=True)
        halves = [converged(renderer, shot, (2,), options.samples)[0] for renderer in renderers]
        ours, theirs = (np.mean(pair, axis=0) for pair in halves)
        difference = tone_mapped(ours) - tone_mapped(theirs)
        sheet = np.hstack([tone_mapped(ours), tone_mapped(theirs), 0.5 + 4 * difference])
        write_image(options.out / f"{subject.name}.png", sheet)
        by_patch = np.abs(difference.reshape(patches, PATCH, patches, PATCH, 3).mean(axis=(1, 3))).max(axis=-1)
        figures = [f"{ours.mean() / theirs.mean() - 1:+.1%}", f"{distance(*halves):.2%}"]
        rows.append([subject.name, *figures, f"{(by_patch > NOTICEABLE).mean():.1%}"])
    header = ["Scene", "Our light over Cycles'", "RMS difference, less noise", f"Area off by over {NOTICEABLE:.0%}"]
    print(f"{renderers[1].version}; pictures in {options.out}\n\n{table(header, rows)}")


if __name__ == "__main__":
    main()
