"""Blender's Cycles as a peer. Blender also measures every model and converts it for OSPRay."""

import functools
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from bench import shots
from bench.denoiser import Denoiser
from bench.error import tone_mapped
from bench.renderer import Job, Rendered
from bench.shots import Shot, Subject
from bench.system import CACHE, file_hash, key_hash, note, run, scratch
from modelling.images import read_channels
from modelling.mesh import Array

SCRIPTS = sorted(Path(__file__).parent.glob("blender_*.py"))


def ask_blender(folder: Path, request: dict[str, Any]) -> tuple[Any, int]:
    """Blender's answer and its peak memory."""
    file = folder / "request.json"
    file.write_text(json.dumps({"fps": shots.FPS, **request}, default=str))
    script = Path(__file__).with_name("blender_main.py")
    # Debian's Blender takes its Python library from the first python3 on the path.
    options = ["--background", "--factory-startup", "--python-exit-code", 1]
    finished = run(["blender", *options, "--python", script, "--", file], PATH="/usr/bin:/bin:/usr/local/bin")
    return json.loads((folder / "answer.json").read_text()), finished.peak_bytes


def prepared(subject: Subject) -> Path:
    folder = CACHE / "prepared" / key_hash((file_hash(subject.model), subject.animated, file_hash(*SCRIPTS)))
    if not (folder / "answer.json").exists():
        note(f"{subject.name}: importing into Blender")
        folder.mkdir(parents=True, exist_ok=True)
        ask_blender(folder, {"task": "prepare", "folder": folder, **asdict(subject)})
    return folder


def staged(subject: Subject, hdri: Path, size: int) -> Shot:
    low, high = json.loads((prepared(subject) / "answer.json").read_text())
    return Shot(subject, (low[0], low[1], low[2]), (high[0], high[1], high[2]), hdri, (size, size))


def scene_request(shot: Shot) -> dict[str, Any]:
    return {
        "task": "render",
        **asdict(shot.subject),
        "hdri": shot.hdri,
        "size": shot.size,
        "centre": shot.centre,
        "fov": shots.FOV,
        "bounces": shots.BOUNCES,
        "floor_centre": shot.floor_centre,
        "floor_size": shot.floor_size,
        "matte_floor": shot.matte_floor,
        "floor_grey": shots.FLOOR_GREY,
        "floor_roughness": shots.FLOOR_ROUGHNESS,
        "frost_scale": shots.FROST_SCALE,
        "frost_emission": shots.FROST_EMISSION,
        "dissolve": shot.dissolve(1),
        "border_color": shots.BORDER_COLOR,
    }


def frame_request(shot: Shot, job: Job, file: Path) -> dict[str, Any]:
    control = shot.frost_amount(job.frame) if shot.subject.effect == "frost" else shot.dissolve(job.frame)["offset"]
    return {**asdict(job), "eye": shot.eye(job.frame), "control": control, "file": file}


class Cycles:
    name = "Cycles"
    thresholds: tuple[float, ...] = (0.04, 0.02)

    def __init__(self) -> None:
        self.version = run(["blender", "--version"]).stdout.splitlines()[0]
        self.identity = self.version + file_hash(Path(__file__), *SCRIPTS)
        self.denoiser = functools.cache(Denoiser)

    def can_render(self, shot: Shot) -> bool:
        return True

    def picture(self, shot: Shot, file: Path, denoise: bool) -> tuple[Array, float]:
        """With the seconds spent denoising it."""
        channels = read_channels(file)

        def layer(name: str, parts: str = "RGB") -> Array:
            return np.stack([channels[f"ViewLayer.{name}.{part}"] for part in parts], axis=-1)

        if not denoise:
            return layer("Combined"), 0
        denoiser = self.denoiser(*shot.size)
        start = time.perf_counter()
        image = denoiser(layer("Combined"), layer("Denoising Albedo"), layer("Denoising Normal", "XYZ"))
        return image, time.perf_counter() - start

    def render(self, shot: Shot, jobs: Sequence[Job]) -> list[Rendered]:
        with scratch() as name:
            folder = Path(name)
            frames, wanted = [], []
            for index, job in enumerate(jobs):
                if job.timed:
                    frames.append(
                        frame_request(shot, replace(job, frame=job.frame - 1, samples=1), folder / "before.exr")
                    )
                wanted.append(len(frames))
                frames.append(frame_request(shot, job, folder / f"{index}.exr"))
            model = prepared(shot.subject) / "model.blend"
            seconds, peak = ask_blender(folder, {**scene_request(shot), "model": model, "frames": frames})
            results = []
            for job, at in zip(jobs, wanted, strict=True):
                image, denoising = self.picture(shot, frames[at]["file"], job.denoise)
                results.append(Rendered(image, seconds[at] + denoising, peak))
            return results

    def film(self, shot: Shot, frames: int, samples: int, gif: Path) -> float:
        """The seconds from the model's file to a denoised GIF."""
        with scratch() as name:
            folder = Path(name)
            start = time.perf_counter()
            jobs = [Job(frame, samples, denoise=True) for frame in range(1, frames + 1)]
            requests = [frame_request(shot, job, folder / f"{job.frame}.exr") for job in jobs]
            ask_blender(folder, {**scene_request(shot), "frames": requests})
            pictures = [tone_mapped(self.picture(shot, request["file"], True)[0]) for request in requests]
            np.rint(np.array(pictures) * 255).astype(np.uint8).tofile(folder / "frames.rgb")
            source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*shot.size), "-r", shots.FPS]
            palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
            run(["ffmpeg", "-y", *source, "-i", folder / "frames.rgb", "-filter_complex", palette, gif])
            return time.perf_counter() - start
