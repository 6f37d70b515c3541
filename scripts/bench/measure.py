"""Measures how a renderer's error falls with time."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from bench.error import Curves, Halves, Point, error
from bench.hoarfrost import Hoarfrost
from bench.renderer import Job, Renderer
from bench.shots import Shot
from bench.system import cached, note


@dataclass(frozen=True)
class Plan:
    frames: tuple[int, ...]  # those whose error is measured
    samples: tuple[int, ...]
    adaptive_limit: int = 0  # the most samples that adaptive sampling may take; 0 leaves it untried


def converged(renderer: Renderer, shot: Shot, frames: Sequence[int], samples: int) -> list[Halves]:
    def render() -> list[Halves]:
        note(f"{shot.subject.name}: {renderer.name}'s converged picture")
        jobs = [Job(frame, samples // 2, seed=seed, timed=False) for frame in frames for seed in (1, 2)]
        images = [result.image for result in renderer.render(shot, jobs)]
        return list(zip(images[::2], images[1::2], strict=True))

    return cached((renderer.identity, shot.key, frames, samples), render)


@dataclass
class Meter:
    reference_samples: int
    reuse_peers: bool

    def may_reuse(self, renderer: Renderer) -> bool:
        return self.reuse_peers and not isinstance(renderer, Hoarfrost)

    def references(self, renderer: Renderer, shot: Shot, plan: Plan) -> list[Halves]:
        # Shared frames are held to the unshared picture, so that any bias of sharing counts as error.
        if isinstance(renderer, Hoarfrost):
            renderer = Hoarfrost(renderer.program, share_frames=False, clamp=renderer.clamp, coat=renderer.coat)
        return converged(renderer, shot, plan.frames, self.reference_samples)

    def curves(self, renderer: Renderer, shot: Shot, plan: Plan) -> Curves:
        def measure() -> Curves:
            references = self.references(renderer, shot, plan)
            note(f"{shot.subject.name}: timing {renderer.name}")
            settings = [(samples, 0.0) for samples in plan.samples]
            if plan.adaptive_limit:
                settings += [(plan.adaptive_limit, threshold) for threshold in renderer.thresholds]
            jobs = [Job(frame, *setting) for setting in settings for frame in plan.frames]
            results = renderer.render(shot, jobs)
            points = []
            for index, (samples, _) in enumerate(settings):
                frames = results[index * len(plan.frames) :][: len(plan.frames)]
                seconds = fmean(frame.seconds for frame in frames)
                points.append(Point(samples, seconds, error([frame.image for frame in frames], references)))
            fixed = len(plan.samples)
            return Curves(points[:fixed], points[fixed:], max(result.peak_bytes for result in results))

        key = (renderer.identity, shot.key, plan, self.reference_samples)
        return cached(key, measure, reuse=self.may_reuse(renderer))
