#!/usr/bin/python3
"""Times every command, look, model format, pass and output format, small and large, to show where the worst gap is."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import add_blender_option, common_parser, names_from
from bench.system import ROOT, CommandError, hardware, install_tools, note, run, scratch, table

Case = tuple[str, list[object]]
SMALL, LARGE = "128x128", "3840x2160"
PASSES = ["frost", "border", "emission", "albedo", "normal", "depth", "motion", "crypto_object", "crypto_material"]
MOVIES = ["gif", "webp", "apng", "mp4", "webm"]
MODEL_FORMATS = {"gltf": "gltf2", "obj": "obj", "dae": "collada", "ply": "plyb", "stl": "stlb"}
LOOKS = [
    "",
    "--frost",
    "--dissolve",
    "--look wireframe",
    "--material hologram",
    "--layer force_field",
    "--title {name}",
    "--set render.view=agx",
]
BARE = ["--set=render.samples=1", "--set=render.denoise=false"]
SCENE = ROOT / "scenes/both.yaml"
STATUE = ROOT / "scenes/assets/statue.glb"


def job(size: str, frames: int, output: str, samples: int = 1, denoise: bool = False) -> list[object]:
    """Few samples, so that whatever is not tracing stands out."""
    settings = {
        "frames": f"1-{frames}",
        "render.size": f"[{size.replace('x', ', ')}]",
        "render.samples": samples,
        "render.denoise": str(denoise).lower(),
        "camera.orbit.angle": "{keys: {1: 0, 1001: 360}}",  # no two frames alike
        "output": f"[{output}]",
    }
    return [SCENE, *(word for key, value in settings.items() for word in ("--set", f"{key}={value}"))]


def commands(folder: Path) -> Iterator[Case]:
    yield "--version", ["--version"]
    for size, frames in ((SMALL, 10), (SMALL, 1000), (LARGE, 10)):
        label, pattern = f"{size}, {frames} frames", f"{size}-{frames}/####.png"
        same = job(size, frames, f"'{pattern}'")
        for name, command in [("check",) * 2, ("render",) * 2, ("resume", "render"), ("verify",) * 2]:
            yield f"{name}, {label}", [command, *same]
        yield f"encode to MP4, {label}", ["encode", pattern, "-o", f"{size}-{frames}.mp4"]
        yield f"preview, {label}", ["preview", *same, "-o", f"{size}-{frames}.png"]
    for size, frames in ((SMALL, 10), (SMALL, 1000), (LARGE, 2)):
        turn: list[object] = ["turntable", STATUE, "--frost", "--quality", "draft", "--size", size, "--frames", frames]
        yield f"turntable, {size}, {frames} frames", [*turn, "-o", f"turn-{size}-{frames}.gif"]


def packs(folder: Path) -> Iterator[Case]:
    for count in (3, 100):
        pack = folder / f"pack{count}"
        pack.mkdir()
        for number in range(count):
            (pack / f"statue{number}.glb").write_bytes(STATUE.read_bytes())
        few = ["--frames", 2, "--size", SMALL, *BARE]
        yield f"inspect, {count} models", ["inspect", pack]
        yield f"catalog, {count} models", ["catalog", pack, "--labels", "--size", "1920x1080", *BARE]
        yield f"reel, {count} models", ["turntable", pack, "--reel", *few]
        yield f"a turntable each, {count} models", ["turntable", pack, "--same-scale", *few, "-o", pack / "{name}.gif"]


def looks(folder: Path) -> Iterator[Case]:
    for size, frames in ((SMALL, 100), (LARGE, 2)):
        for number, look in enumerate(LOOKS):
            turn = ["turntable", STATUE, *look.split(), "--size", size, "--frames", frames, *BARE]
            yield f"{look or 'plain'}, {size}, {frames} frames", [*turn, "-o", f"{size}-{number}/####.png"]


def models(folder: Path, program: str) -> Iterator[Case]:
    from bench.blender import Blender
    from modelling.glb import write_glb
    from modelling.mesh import Material
    from modelling.rock import rock

    blender = Blender(program)
    for triangles in (10_000, 300_000):
        source = folder / f"rock-{triangles}.glb"
        write_glb(source, [(mesh, Material("plain")) for mesh, _ in rock(triangles)])
        files = {"glb": source, "fbx": folder / f"{source.stem}.fbx"}
        # Assimp cannot read the binary FBX that it writes.
        blender.ask(folder, {"task": "write_fbx", "model": source, "animated": False, "file": files["fbx"]})
        for suffix, exporter in MODEL_FORMATS.items():
            files[suffix] = folder / f"{source.stem}.{suffix}"
            run(["assimp", "export", source, files[suffix], f"-f{exporter}"])
        for suffix, file in files.items():
            scene = folder / f"{source.stem}-{suffix}.yaml"
            scene.write_text(f"objects: [{{mesh: '{file}'}}]\nrender: {{size: [16, 16], samples: 1}}")
            yield f"{suffix}, {triangles:,} triangles", ["render", scene]


def passes(folder: Path) -> Iterator[Case]:
    for size, frames in ((SMALL, 10), (LARGE, 1)):
        for name in ["", *PASSES]:
            output = f"{{path: '{size}-{name}/####.exr', passes: [{name}]}}"
            yield f"{name or 'no pass'}, {size}", ["render", *job(size, frames, output)]
        yield f"denoised, {size}", ["render", *job(size, frames, f"'{size}-denoised/####.exr'", denoise=True)]


def outputs(folder: Path) -> Iterator[Case]:
    stills = {"png": [8, 16], "exr": [16, 32], "jpg": [8]}
    for size, frames in ((SMALL, 10), (LARGE, 2)):
        for suffix, depths in stills.items():
            for depth in depths:
                output = f"{{path: '{size}-{depth}/####.{suffix}', bit_depth: {depth}}}"
                yield f"render to {depth}-bit {suffix}, {size}", ["render", *job(size, frames, output)]
        for suffix in MOVIES:
            yield f"encode to {suffix}, {size}", ["encode", f"{size}-8/####.png", "-o", f"{size}.{suffix}"]


def tracing(folder: Path) -> Iterator[Case]:
    for size, frames, samples in ((SMALL, 10, 64), (LARGE, 1, 2)):
        yield (
            f"{size}, {frames} frames, {samples} samples",
            ["render", *job(size, frames, "'####.exr'", samples), "--force"],
        )


GROUPS = ["commands", "packs", "looks", "models", "passes", "outputs", "isa"]


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("--groups", type=names_from(GROUPS), default=",".join(GROUPS), help="what to time")
    parser.add_argument("--skip", nargs="+", default=[], metavar="TEXT", help="leave out cases with this in their name")
    add_blender_option(parser)
    options = parser.parse_args()
    install_tools("assimp-utils")
    cases: dict[str, Callable[[Path], Iterator[Case]]] = {
        "commands": commands,
        "packs": packs,
        "looks": looks,
        "models": lambda folder: models(folder, options.blender),
        "passes": passes,
        "outputs": outputs,
        "isa": tracing,
    }
    rows, failures = [], []
    for group in options.groups:
        environments: list[dict[str, str]] = [{}, {"HOARFROST_ISA": "avx2"}] if group == "isa" else [{}]
        with scratch() as folder:
            for name, words in cases[group](Path(folder)):
                if any(text in name for text in options.skip):
                    continue
                for environment in environments:
                    label = ", ".join([name, *environment.values()])
                    note(f"{group}: {label}")
                    try:
                        finished = run(["env", "-C", folder, options.program.resolve(), *words], **environment)
                        rows.append([group, label, f"{finished.seconds:.2f}", f"{finished.peak_bytes / 1e6:.0f}"])
                    except CommandError as error:
                        failures.append(str(error))
    print(f"{hardware()}\n\n{table(['Group', 'Case', 'Seconds', 'Peak MB'], rows)}")
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
