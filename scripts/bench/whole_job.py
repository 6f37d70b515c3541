"""Times a whole job at hoarfrost's default quality, and in Cycles at the same denoised error."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bench.cycles import Cycles
from bench.error import Halves, cost_at, error, tone_mapped
from bench.hoarfrost import Hoarfrost
from bench.measure import Meter, Plan
from bench.renderer import Job
from bench.shots import Shot
from bench.system import cached, note
from modelling.images import write_image

JUDGED_FRAME = 40  # in a growth it lies halfway between two of the frames that we denoise
TIMED_FRAMES = (8, JUDGED_FRAME, 52)
SCALING = f"We render every frame; Cycles' time is scaled from {len(TIMED_FRAMES)}, with its start-up counted once."
SAMPLE_COUNTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
THRESHOLDS = (0.8, 0.4, 0.2, 0.1, 0.05, 0.025, 0.0125)
ADAPTIVE_HEADROOM = 4  # its limit, over the fixed count


@dataclass
class Trial:
    setting: float
    seconds: float
    error: float


@dataclass
class Result:
    seconds: float
    error: float
    sampling: str


def search(target: float, ladder: Sequence[float], attempt: Callable[[float], Trial]) -> Trial:
    """Walks from the middle of a ladder of rising effort until two rungs enclose the target, or the ladder ends."""
    at = len(ladder) // 2
    last = attempt(ladder[at])
    step = 1 if last.error > target else -1
    while 0 <= (at := at + step) < len(ladder):
        trial = attempt(ladder[at])
        if (trial.error > target) != (last.error > target):
            worse, better = (last, trial)[::step]
            errors = [worse.error, better.error]
            setting = cost_at(target, errors, [worse.setting, better.setting])
            return Trial(setting, cost_at(target, errors, [worse.seconds, better.seconds]), target)
        last = trial
    return last


def fastest_sampling(cycles: Cycles, shot: Shot, references: list[Halves], target: float, meter: Meter) -> Job:
    """The fixed or adaptive sampling with which Cycles' denoised picture reaches the target soonest."""

    def attempt(samples: int, threshold: float) -> Trial:
        job = Job(JUDGED_FRAME, samples, threshold, denoise=True)
        key = (cycles.identity, shot.key, job)
        rendered = cached(key, lambda: cycles.render(shot, [job])[0], reuse=meter.may_reuse(cycles))
        trial = Trial(threshold or samples, rendered.seconds, error([rendered.image], references))
        note(f"  Cycles at {sampling(job)}: {trial.seconds:.1f} s a frame, error {trial.error:.3%}")
        return trial

    fixed = search(target, SAMPLE_COUNTS, lambda count: attempt(int(count), 0))
    samples = math.floor(fixed.setting)  # in Cycles' favour
    limit = ADAPTIVE_HEADROOM * samples
    adaptive = search(target, THRESHOLDS, lambda threshold: attempt(limit, threshold))
    if adaptive.error <= target and (adaptive.seconds < fixed.seconds or fixed.error > target):
        return Job(JUDGED_FRAME, limit, adaptive.setting, denoise=True)
    return Job(JUDGED_FRAME, samples, denoise=True)


def sampling(job: Job) -> str:
    return f"up to {job.samples} samples, threshold {job.threshold:.2g}" if job.threshold else f"{job.samples} samples"


def race(ours: Hoarfrost, cycles: Cycles, shot: Shot, meter: Meter, stem: Path) -> tuple[Result, Result]:
    """Our result and Cycles'. Leaves our GIF, and a PNG of the judged frame from each, at `stem`."""
    plan = Plan((JUDGED_FRAME,), ())
    our_references, references = meter.references(ours, shot, plan), meter.references(cycles, shot, plan)
    note(f"{stem.name}: timing hoarfrost")
    our_seconds = ours.whole_job(shot, Path(f"{stem}.gif"))
    our_image = ours.render(shot, [Job(JUDGED_FRAME, 0, timed=False)])[0].image
    target = error([our_image], our_references)

    note(f"{stem.name}: matching Cycles to an error of {target:.3%}")
    job = fastest_sampling(cycles, shot, references, target, meter)
    jobs = [replace(job, frame=frame) for frame in TIMED_FRAMES]
    key = (cycles.identity, shot.key, jobs)
    seconds, images = cached(key, lambda: cycles.whole_job(shot, jobs), reuse=meter.may_reuse(cycles))
    image = images[TIMED_FRAMES.index(JUDGED_FRAME)]
    write_image(Path(f"{stem}.png"), tone_mapped(np.hstack([our_image, image])))
    return Result(our_seconds, target, "default quality"), Result(seconds, error([image], references), sampling(job))
