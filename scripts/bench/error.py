"""The error of a picture, and the time that a renderer needs to reach a given error."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modelling.mesh import Array

Halves = tuple[Array, Array]  # two independent renders, whose mean is the converged picture
ADAPTIVE_REACH = 1.5


@dataclass
class Point:
    samples: int
    seconds: float
    error: float


def tone_mapped(linear: Array) -> Array:
    """Reinhard's curve, then sRGB. It is bounded, so a few fireflies cannot outweigh the picture."""
    light = np.maximum(np.nan_to_num(linear.astype(np.float64)), 0)
    light /= 1 + light
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def distance(a: Halves, b: Halves) -> float:
    """The RMS difference of two converged pictures. The halves' independent noises cancel in the product."""
    product = (tone_mapped(a[0]) - tone_mapped(b[0])) * (tone_mapped(a[1]) - tone_mapped(b[1]))
    return math.sqrt(max(product.mean(), 1e-12))


def error(images: Sequence[Array], references: Sequence[Halves]) -> float:
    squares = [distance((image, image), halves) ** 2 for image, halves in zip(images, references, strict=True)]
    return math.sqrt(sum(squares) / len(squares))


def cost_at(target: float, errors: Sequence[float], costs: Sequence[float]) -> float:
    """Interpolated on logarithmic axes. Beyond the measured points, error falls as the root of cost."""
    points = list(zip(errors, costs, strict=True))
    for (error_0, cost_0), (error_1, cost_1) in itertools.pairwise(points):
        if error_0 >= target > error_1:
            return cost_0 * math.pow(cost_1 / cost_0, math.log(target / error_0) / math.log(error_1 / error_0))
    nearest, cost = min(points, key=lambda point: abs(math.log(point[0] / target)))
    return cost * (nearest / target) ** 2


@dataclass
class Curves:
    fixed: list[Point]
    adaptive: list[Point]
    peak_bytes: int

    def seconds_at(self, target: float) -> float:
        """By the faster of fixed and adaptive sampling. The latter counts only near where it was measured."""
        near = [point for point in self.adaptive if abs(math.log(point.error / target)) < math.log(ADAPTIVE_REACH)]
        curves = [curve for curve in (self.fixed, near) if curve]
        return min(cost_at(target, [p.error for p in curve], [p.seconds for p in curve]) for curve in curves)
