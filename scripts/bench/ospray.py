"""OSPRay's path tracer as a peer, through ospray_driver.cpp."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench import shots
from bench.blender import Blender
from bench.renderer import Job, Rendered
from bench.shots import Shot
from bench.system import CACHE, ROOT, file_hash, run, scratch
from modelling.images import read_rgb
from modelling.mesh import Array

PREFIX = ROOT / ".deps/ospray"
SOURCE = Path(__file__).with_name("ospray_driver.cpp")
ROWS_PER_SEED = 7


def installed() -> bool:
    return (PREFIX / "include/ospray/ospray.h").exists()


def quoted(file: Path) -> str:
    return json.dumps(str(file), ensure_ascii=False)


def stage_commands(shot: Shot, folder: Path) -> list[str]:
    def stored(name: str, values: Array) -> str:
        values.tofile(folder / name)
        return quoted(folder / name)

    corners = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]]) * shot.floor_size / 2 + shot.floor_centre
    sky = read_rgb(shot.hdri)[::-1]
    return [
        f"material color {f'{shots.FLOOR_GREY} ' * 3} float roughness {shots.FLOOR_ROUGHNESS}",
        f"mesh {stored('quad', np.array([0, 1, 2, 0, 2, 3], np.uint32))}",
        f"attribute vertex.position 3 {stored('corners', corners.astype(np.float32))} end",
        f"sky {sky.shape[1]} {sky.shape[0]} {stored('sky', sky)}",
    ]


def render_command(shot: Shot, job: Job, file: Path) -> str:
    eye = shot.eye(job.frame)
    camera = [*eye, *np.subtract(shot.centre, eye), shots.FOV]
    words = ["render", *shot.size, ROWS_PER_SEED * job.seed, *camera, job.samples, shots.BOUNCES, quoted(file)]
    return " ".join(map(str, words))


class Ospray:
    name = "OSPRay"
    thresholds: tuple[float, ...] = ()

    def __init__(self, blender: Blender) -> None:
        self.blender = blender
        self.version = "OSPRay " + next(PREFIX.glob("lib/cmake/ospray-*")).name.removeprefix("ospray-")
        self.identity = self.version + blender.identity + file_hash(Path(__file__), SOURCE)
        self.driver = CACHE / f"ospray-driver-{file_hash(SOURCE)}"
        if not self.driver.exists():
            library = [f"-I{PREFIX}/include", f"-L{PREFIX}/lib", f"-Wl,-rpath,{PREFIX}/lib", "-lospray"]
            run(["c++", "-std=c++20", "-O1", SOURCE, "-o", self.driver, *library])

    def can_render(self, shot: Shot) -> bool:
        """It has no shader graphs and no skinning, and its sheen is not glTF's."""
        subject = shot.subject
        has_sheen = b"KHR_materials_sheen" in subject.model.read_bytes()
        return subject.effect == "none" and not subject.animated and not has_sheen

    def render(self, shot: Shot, jobs: Sequence[Job]) -> list[Rendered]:
        model = self.blender.prepared(shot.subject)
        with scratch() as name:
            folder = Path(name)
            commands = [(model / "model.txt").read_text(), *stage_commands(shot, folder)]
            commands.append(render_command(shot, replace(jobs[0], samples=1), folder / "before"))
            commands += [render_command(shot, job, folder / str(index)) for index, job in enumerate(jobs)]
            (folder / "script").write_text("\n".join(commands))
            finished = run([self.driver, model, folder / "script"])
            results = []
            for index, seconds in enumerate(finished.stdout.split()[1:]):
                image = np.fromfile(folder / str(index), np.float32).reshape(shot.size[1], shot.size[0], 4)
                results.append(Rendered(image[::-1, :, :3], float(seconds), finished.peak_bytes))
            return results
