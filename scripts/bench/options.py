"""Command-line options that the benchmarks have in common. It imports nothing that they may have yet to install."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

from bench.system import PROGRAM, ROOT


def names_from(choices: Iterable[str]) -> Callable[[str], list[str]]:
    known = list(choices)

    def parse(text: str) -> list[str]:
        names = [name for name in text.split(",") if name]
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return names

    return parse


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--program", type=Path, default=PROGRAM, help="the hoarfrost to measure")
    return parser


def add_blender_option(parser: argparse.ArgumentParser) -> None:
    ours = str(ROOT / "scripts/bench/blender.sh")
    parser.add_argument("--blender", default=ours, metavar="PROGRAM", help="your own, instead of Debian unstable's")


def add_scene_options(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument("--scenes", type=lambda text: text.split(","), metavar="A,B", help="only these scenes")
    parser.add_argument("--models", type=Path, metavar="FOLDER", help="add a scene for each glTF file under it")
    parser.add_argument("--hdri", type=lambda text: Path(text).resolve(), help="instead of a generated sky")
    parser.add_argument("--size", type=int, default=192, help="pixels on a side")
    parser.add_argument("--out", type=Path, default=ROOT / "out" / out, metavar="FOLDER", help="where results go")
