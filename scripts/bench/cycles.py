"""Blender's Cycles as a peer."""

import functools
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from bench import shots
from bench.blender import Blender
from bench.denoiser import Denoiser
from bench.error import tone_mapped
from bench.renderer import Job, Rendered
from bench.shots import Shot
from bench.system import file_hash, run, scratch
from modelling.images import read_channels
from modelling.mesh import Array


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
        "defaults": shot.defaults,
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


def gif_seconds(shot: Shot, images: Sequence[Array], folder: Path) -> float:
    """Blender writes no GIF, so ffmpeg does. The pictures repeat to the shot's length."""
    pictures = [np.rint(tone_mapped(image) * 255).astype(np.uint8).tobytes() for image in images]
    (folder / "frames.rgb").write_bytes(b"".join(pictures[at % len(pictures)] for at in range(shot.frames)))
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*shot.size), "-r", shots.FPS]
    palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse"
    return run(["ffmpeg", *source, "-i", folder / "frames.rgb", "-filter_complex", palette, folder / "job.gif"]).seconds


class Cycles:
    name = "Cycles"
    thresholds: tuple[float, ...] = (0.04, 0.02)

    def __init__(self, blender: Blender) -> None:
        self.blender = blender
        self.version = blender.version
        self.identity = blender.identity + file_hash(Path(__file__))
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
            model = self.blender.prepared(shot.subject) / "model.blend"
            seconds, finished = self.blender.ask(folder, {**scene_request(shot), "model": model, "frames": frames})
            results = []
            for job, at in zip(jobs, wanted, strict=True):
                image, denoising = self.picture(shot, frames[at]["file"], job.denoise)
                results.append(Rendered(image, seconds[at] + denoising, finished.peak_bytes))
            return results

    def whole_job(self, shot: Shot, jobs: Sequence[Job]) -> tuple[float, list[Array]]:
        """The seconds from the model's file to a GIF, if the jobs' frames are typical of the shot, and those frames."""
        with scratch() as name:
            folder = Path(name)
            # One sample takes the building of the scene, which must not be scaled.
            first = frame_request(shot, replace(jobs[0], frame=1, samples=1), folder / "before.exr")
            frames = [frame_request(shot, job, folder / f"{job.frame}.exr") for job in jobs]
            (_, *seconds), finished = self.blender.ask(folder, {**scene_request(shot), "frames": [first, *frames]})
            images, denoising = zip(*(self.picture(shot, frame["file"], True) for frame in frames), strict=True)
            once = finished.seconds - sum(seconds) + gif_seconds(shot, images, folder)
            return once + shot.frames * (fmean(seconds) + fmean(denoising)), list(images)
