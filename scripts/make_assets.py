#!/usr/bin/python3
"""Makes the models in scenes/assets/. Needs python3-numpy and python3-openimageio."""

import argparse
from pathlib import Path

from modelling.crate import crate
from modelling.figure import figure
from modelling.glb import write_glb
from modelling.mesh import Material, bevelled_box
from modelling.props import bush
from modelling.rock import rock
from modelling.statue import statue


def write_fuzz_seeds(folder: Path) -> None:
    write_glb(folder / "glass.glb", [(bevelled_box((1, 1, 1), 0.1), Material("glass", glass=True))])
    write_glb(folder / "textured.glb", bush(leaves=2, texels=4))
    write_glb(folder / "skinned.glb", *figure(triangles=200))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fuzz-seeds", type=Path, metavar="FOLDER", help="write tiny models for the fuzzer instead")
    seeds = parser.parse_args().fuzz_seeds
    if seeds:
        write_fuzz_seeds(seeds)
        return
    folder = Path(__file__).resolve().parents[1] / "scenes/assets"
    for name, parts in (("crate", crate()), ("statue", statue()), ("rock", rock())):
        file = folder / f"{name}.glb"
        write_glb(file, parts)
        print(f"{file}: {sum(len(mesh.triangles) for mesh, _ in parts)} triangles, {file.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
