"""The rows of the benchmark's table, each a goal and how it is measured."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from bench import denoiser
from bench.blender import Blender
from bench.cycles import Cycles
from bench.error import Curves, tone_mapped
from bench.hoarfrost import Hoarfrost
from bench.measure import Meter, Plan
from bench.renderer import Job, Renderer
from bench.shots import FRAMES_PER_TURN, OWN_SUBJECTS, Shot, Subject
from bench.system import note, table
from bench.whole_job import race
from modelling.images import write_image

JUDGED_TURN_FRAMES = (2,)
JUDGED_GROWTH_FRAMES = (21, 43)
LARGE = (1920, 1080)
TINY = (64, 64)


@dataclass
class Bench:
    ours: Hoarfrost
    blender: Blender
    peers: dict[str, Renderer]
    meter: Meter
    subjects: list[Subject]
    job_subjects: list[Subject]
    hdri: Path
    size: int
    samples: int  # Cycles' error at this many samples is the one that all must reach
    job_size: int
    folder: Path
    verdicts: list[list[str]] = field(default_factory=list)
    scenes: dict[str, dict[str, Curves]] = field(default_factory=dict)

    def shot(self, name: str) -> Shot:
        return self.blender.staged(OWN_SUBJECTS[name](), self.hdri, self.size)

    def at_least(self, work: str, ratio: float, goal: float, detail: str = "") -> None:
        self.record(work, f"{ratio:.2f}x", f"{goal:g}x", ratio >= goal, detail)

    def at_most(self, work: str, ratio: float, goal: float, detail: str = "") -> None:
        self.record(work, f"{ratio:.2f}x", f"at most {goal:g}x", ratio <= goal, detail)

    def record(self, work: str, measured: str, goal: str, met: bool, detail: str) -> None:
        self.verdicts.append([work, measured, goal, "met" if met else "missed", detail])
        note(f"  {work}: {measured} ({detail})")


def whole_jobs(bench: Bench) -> None:
    cycles = bench.peers.get("Cycles")
    if not isinstance(cycles, Cycles) or not denoiser.library() or "Open Image Denoise" not in bench.ours.version:
        note("Skipping the whole jobs, which need Cycles and Open Image Denoise.")
        return
    for subject in bench.job_subjects:
        turn = replace(bench.blender.staged(subject, bench.hdri, bench.job_size), defaults=True)
        frosted = replace(turn, subject=replace(subject, effect="frost"), growing=True)
        for name, shot in (("turn", turn), ("frost growth", frosted)):
            stem = bench.folder / f"{subject.name}-{name.replace(' ', '-')}"
            ours, theirs = race(bench.ours, cycles, shot, bench.meter, stem)
            detail = f"{ours.seconds:.1f} s against {theirs.seconds:.0f} s at {theirs.sampling}"
            errors = f"error {ours.error:.3%} against {theirs.error:.3%}"
            work = f"Whole {shot.frames}-frame {name} of {subject.name}, speed over Cycles"
            bench.at_least(work, theirs.seconds / ours.seconds, 30, f"{detail}; {errors}")


def seconds_at_equal_error(results: dict[str, Curves]) -> tuple[float, dict[str, float]]:
    target = results.get("Cycles", results["hoarfrost"]).fixed[-1].error
    return target, {name: curves.seconds_at(target) for name, curves in results.items()}


def turntable_frames(bench: Bench) -> None:
    samples = bench.samples
    plan = Plan(JUDGED_TURN_FRAMES, (max(samples // 16, 1), samples // 4, samples), adaptive_limit=2 * samples)
    for subject in bench.subjects:
        shot = bench.blender.staged(subject, bench.hdri, bench.size)
        able = [renderer for renderer in (bench.ours, *bench.peers.values()) if renderer.can_render(shot)]
        bench.scenes[subject.name] = {renderer.name: bench.meter.curves(renderer, shot, plan) for renderer in able}
        if "OSPRay" in bench.scenes[subject.name] and b"KHR_materials_transmission" in subject.model.read_bytes():
            # OSPRay sends shadow rays straight through glass instead of tracing caustics. So do we with any clamp.
            straight = bench.meter.curves(Hoarfrost(bench.ours.program, clamp=1e9), shot, plan)
            ospray = bench.scenes[subject.name].pop("OSPRay")
            bench.scenes[f"{subject.name}, straight shadows"] = {"hoarfrost": straight, "OSPRay": ospray}
        # To see that they all drew the same thing.
        pictures = [np.mean(bench.meter.references(renderer, shot, plan)[0], axis=0) for renderer in able]
        write_image(bench.folder / f"{subject.name}.png", tone_mapped(np.hstack(pictures)))

    def ratios(peer: str) -> dict[str, float]:
        times = {name: seconds_at_equal_error(results)[1] for name, results in bench.scenes.items()}
        return {name: seconds[peer] / seconds["hoarfrost"] for name, seconds in times.items() if peer in seconds}

    for peer, goal in (("Cycles", 6), ("OSPRay", 2)):
        if speeds := ratios(peer):
            mean = geometric_mean(speeds.values())
            bench.at_least(f"Turntable frame, speed over {peer}", mean, goal, f"geometric mean of {len(speeds)} scenes")
    if speeds := ratios("Cycles"):
        bench.at_least("Worst scene, speed over Cycles", min(speeds.values()), 4, min(speeds, key=speeds.__getitem__))
        peaks = {name: bench.scenes[name] for name in speeds}
        memory = {name: both["hoarfrost"].peak_bytes / both["Cycles"].peak_bytes for name, both in peaks.items()}
        bench.at_most("Peak memory over Blender's", max(memory.values()), 0.5, max(memory, key=memory.__getitem__))


def scene_table(scenes: dict[str, dict[str, Curves]]) -> str:
    rows = []
    for name, results in scenes.items():
        target, seconds = seconds_at_equal_error(results)
        ours = seconds["hoarfrost"]
        peers = [f"{seconds[p]:.3f} s, {seconds[p] / ours:.1f}x" if p in seconds else "" for p in ("Cycles", "OSPRay")]
        memory = [f"{results[r].peak_bytes / 1e6:.0f} MB" if r in results else "" for r in ("hoarfrost", "Cycles")]
        rows.append([name, f"{target:.2%}", f"{ours:.3f} s", *peers, *memory])
    return table(["Scene", "Error", "hoarfrost", "Cycles", "OSPRay", "Our memory", "Blender's"], rows)


def against(a: float, b: float) -> str:
    return f"{a:.3g} s against {b:.3g} s"


def layer_costs(bench: Bench) -> None:
    shots = [bench.shot(name) for name in ("statue", "frost", "dissolve")]
    rounds = [[bench.ours.time(each, Job(1, bench.samples // 2), 4) for each in shots] for _ in range(2)]
    plain, frost, dissolve = (min(times) for times in zip(*rounds, strict=True))
    bench.at_most("Time with frost added", frost / plain, 1.15, against(frost, plain))
    bench.at_most("Time with dissolve added", dissolve / plain, 1.3, against(dissolve, plain))


def thread_scaling(bench: Bench) -> None:
    cases = ((TINY, bench.samples, FRAMES_PER_TURN // 2), (LARGE, max(bench.samples // 16, 1), 12))
    for size, samples, frames in cases:
        shot = replace(bench.shot("frost"), size=size)
        one, two = (bench.ours.time(shot, Job(1, samples), frames, "--threads", threads) for threads in (1, 2))
        bench.at_least(f"Speed of 2 threads over 1, {size[0]}x{size[1]}", one / two, 1.9, against(two, one))


def seconds_alone(renderer: Hoarfrost, shot: Shot, samples: int) -> float:
    """Of one frame, less the time that building the scene takes whatever is rendered."""
    frame = JUDGED_GROWTH_FRAMES[0]
    whole = renderer.time(shot, Job(frame, samples), 1)
    building = renderer.time(replace(shot, size=(1, 1)), Job(frame, 1), 1)
    return whole - building if whole > 2 * building else whole


def growth(bench: Bench) -> None:
    plan = Plan(JUDGED_GROWTH_FRAMES, (bench.samples // 4, bench.samples))
    unshared = Hoarfrost(bench.ours.program, share_frames=False)
    for name, goal in (("frost", 5), ("dissolve", 3)):
        shot = replace(bench.shot(name), growing=True)
        shared, plain = (bench.meter.curves(renderer, shot, plan) for renderer in (bench.ours, unshared))
        last = plain.fixed[-1]
        ours = shared.seconds_at(last.error)
        bench.at_least(f"64-frame {name}, speed over unshared", last.seconds / ours, goal, against(ours, last.seconds))
        if name == "frost" and "Cycles" in bench.peers:
            cycles_plan = Plan(JUDGED_GROWTH_FRAMES, (bench.samples,), adaptive_limit=2 * bench.samples)
            cycles = bench.meter.curves(bench.peers["Cycles"], shot, cycles_plan)
            ours, theirs = (curves.seconds_at(cycles.fixed[0].error) for curves in (shared, cycles))
            bench.at_least("64-frame frost, speed over Cycles", theirs / ours, 30, against(ours, theirs))
        alone, single = (seconds_alone(renderer, shot, 2 * bench.samples) for renderer in (bench.ours, unshared))
        bench.at_most(f"One {name} frame alone, time over unshared", alone / single, 2.5, against(alone, single))


ROWS = {
    "jobs": whole_jobs,
    "frames": turntable_frames,
    "layers": layer_costs,
    "threads": thread_scaling,
    "growth": growth,
}
