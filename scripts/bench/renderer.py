"""What the benchmarks ask of a renderer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from bench.shots import Shot
from modelling.mesh import Array


@dataclass(frozen=True)
class Job:
    frame: int
    samples: int  # 0 leaves sampling and denoising to hoarfrost's default quality
    threshold: float = 0  # of adaptive sampling, on the renderer's own scale
    denoise: bool = False
    seed: int = 0
    timed: bool = True  # rendered after another frame, as within a sequence


@dataclass
class Rendered:
    image: Array  # linear RGB
    seconds: float
    peak_bytes: int


class Renderer(Protocol):
    name: str
    version: str
    identity: str  # changes whenever its pictures or times might
    thresholds: tuple[float, ...]  # adaptive settings worth trying

    def can_render(self, shot: Shot) -> bool: ...

    def render(self, shot: Shot, jobs: Sequence[Job]) -> list[Rendered]: ...
