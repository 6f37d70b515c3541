"""hoarfrost, as the benchmarks drive it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any

import yaml

from bench import shots
from bench.renderer import Job, Rendered
from bench.shots import Shot
from bench.system import Finished, file_hash, run, scratch
from modelling.images import read_rgb

TIMED_FRAMES = 4


def layers(shot: Shot) -> list[dict[str, Any]]:
    def track(first: float, last: float) -> Any:
        return {"keys": {1: first, shots.GROWTH_FRAMES: last}} if shot.growing else first

    if shot.subject.effect == "frost":
        amount = track(shot.frost_amount(1), shot.frost_amount(shots.GROWTH_FRAMES))
        return [{"frost": {"frost_amount": amount, "frost_scale": shots.FROST_SCALE, "emission": shots.FROST_EMISSION}}]
    if shot.subject.effect == "dissolve":
        offset = track(shot.dissolve(1)["offset"], shot.dissolve(shots.GROWTH_FRAMES)["offset"])
        return [{"dissolve": {**shot.dissolve(1), "offset": offset, "border_color": {"linear": shots.BORDER_COLOR}}}]
    return []


def scene(shot: Shot, job: Job) -> dict[str, Any]:
    eye = shot.eye(1) if shot.growing else {"keys": {frame: shot.eye(frame) for frame in range(1, shot.frames + 1)}}
    floor = {"color": {"linear": [shots.FLOOR_GREY] * 3}, "roughness": shots.FLOOR_ROUGHNESS}
    floor["specular"] = 0 if shot.matte_floor else 1
    model = {"mesh": str(shot.subject.model), "lights": False, "layers": layers(shot)}
    if shot.subject.animated:
        model["animation"] = {"loop": True}
    render: dict[str, Any] = {"size": shot.size, "seed": job.seed}
    if job.samples:
        render.update(samples=job.samples, noise_threshold=job.threshold, denoise=job.denoise)
    if not shot.defaults:
        render.update(bounces=shots.BOUNCES, filter="box")
    return {
        "frames": f"1-{shot.frames}",
        "fps": shots.FPS,
        "camera": {"position": eye, "look_at": shot.centre, "fov": shots.FOV},
        "environment": {"image": str(shot.hdri)},
        "background": "environment",
        "objects": [
            {"shape": "plane", "size": shot.floor_size, "position": shot.floor_centre, "material": floor},
            model,
        ],
        "render": render,
    }


def write_scene(file: Path, settings: dict[str, Any]) -> Path:
    file.write_text(yaml.safe_dump(settings, default_flow_style=None))
    return file


def events(finished: Finished, kind: str) -> list[dict[str, Any]]:
    parsed = [json.loads(line) for line in finished.stderr.splitlines() if line.startswith("{")]
    return [event for event in parsed if event["event"] == kind]


def seconds_per_frame(finished: Finished, shared: bool = False) -> float:
    """Wall time, writing included, without the loading and building that a sequence pays for once."""
    first, *later = [event["trace_seconds"] for event in sorted(events(finished, "frame"), key=itemgetter("frame"))]
    building = max(first - max(later), 0) if later and not shared else 0
    return float(events(finished, "done")[0]["seconds"] - building) / (1 + len(later))


class Hoarfrost:
    name = "hoarfrost"
    thresholds: tuple[float, ...] = (0.04, 0.02)

    def __init__(
        self, program: Path, share_frames: bool = True, clamp: float = 0, coat: dict[str, Any] | None = None
    ) -> None:
        """`coat` holds keys for the model, in place of the shot's own layers."""
        if not program.exists():
            raise SystemExit(f"There is no {program}: build it first, for instance with scripts/test.sh.")
        self.program = program.resolve()
        self.share_frames = share_frames
        self.clamp = clamp
        self.coat = coat or {}
        self.version = run([self.program, "--version"]).stdout.strip().replace("\n", "; ")
        self.identity = f"{file_hash(self.program, Path(__file__))}-{clamp}-{coat}"

    def can_render(self, shot: Shot) -> bool:
        return True

    def run(self, folder: Path, shot: Shot, job: Job, frames: str, *options: object) -> Finished:
        settings = scene(shot, job)
        settings["render"].update(share_frames=self.share_frames)
        if not shot.defaults:
            settings["render"].update(clamp=self.clamp)
        settings["objects"][1].update(self.coat)
        settings["output"] = [{"path": "####.exr", "compression": "none"}]
        file = write_scene(folder / "scene.yaml", settings)
        command = [self.program, "render", file, "-f", frames, "--force", "--progress", "json", *options]
        return run(command)

    def render(self, shot: Shot, jobs: Sequence[Job]) -> list[Rendered]:
        shared = shot.growing and self.share_frames
        runs: dict[Job, list[Job]] = {}
        for job in jobs:
            runs.setdefault(replace(job, frame=0) if shared and job.timed else job, []).append(job)
        results = {}
        for group in runs.values():
            job = group[0]
            first, last = (1, shots.GROWTH_FRAMES) if shared else (job.frame - 1, job.frame + TIMED_FRAMES - 2)
            with scratch() as name:
                finished = self.run(Path(name), shot, job, f"{first}-{last}" if job.timed else str(job.frame))
                for job in group:
                    image = read_rgb(Path(name, f"{job.frame:04}.exr"))
                    results[job] = Rendered(image, seconds_per_frame(finished, shared), finished.peak_bytes)
        return [results[job] for job in jobs]

    def time(self, shot: Shot, job: Job, frames: int, *options: object) -> float:
        """Seconds a frame over that many frames, from the job's on."""
        with scratch() as name:
            return seconds_per_frame(self.run(Path(name), shot, job, f"{job.frame}-{job.frame + frames - 1}", *options))

    def whole_job(self, shot: Shot, gif: Path) -> float:
        """The seconds from the model's file to a GIF, at default quality."""
        with scratch() as name:
            folder = Path(name)
            finished = self.run(folder, shot, Job(1, 0), f"1-{shot.frames}", "-o", folder / gif.name)
            gif.write_bytes((folder / gif.name).read_bytes())
            return finished.seconds
