"""Sculpting with signed distances, which are negative inside."""

import itertools
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from modelling.mesh import Array, Mesh, length, rounded, unit

Field = Callable[[Array], Array]


def blend(a: Array, b: Array, fillet: float) -> Array:
    overlap = np.maximum(fillet - np.abs(a - b), 0)
    return np.asarray(np.minimum(a, b) - overlap * overlap / (4 * fillet))


def carve(solid: Array, tool: Array, fillet: float) -> Array:
    return -blend(-solid, tool, fillet)


def ball(points: Array, centre: ArrayLike, radius: float, depth: float = 1) -> Array:
    """A sphere, scaled along Z by `depth`."""
    return length((points - np.asarray(centre)) / np.array([1, 1, depth])) - radius


def stroke(points: Array, controls: ArrayLike, depth: float = 1, rounds: int = 2) -> Array:
    """A ball drawn along a smooth curve near the (x, y, z, radius) controls."""
    squash = np.array([1, 1, depth, 1])
    curve = rounded(controls, rounds) / squash
    points = points / squash[:3]
    distance = np.full(points.shape[:-1], np.inf)
    for start, end in itertools.pairwise(curve):
        offset, axis = points - start[:3], (end - start)[:3]
        span = np.linalg.norm(axis)
        along = offset @ axis / span
        # A tapering cone is nearest where its side, not its axis, is square to the point.
        sine = np.clip((end[3] - start[3]) / span, -0.95, 0.95)
        aside = np.sqrt(np.maximum(length(offset) ** 2 - along**2, 0))
        t = np.clip((along + aside * sine / np.sqrt(1 - sine**2)) / span, 0, 1)
        distance = np.minimum(distance, np.hypot(along - t * span, aside) - start[3] - t * (end[3] - start[3]))
    return distance


def gradient(field: Field, points: Array, step: float) -> Array:
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    return np.asarray(field(points[:, None] + corners * step) @ corners / (4 * step))


def surface(field: Field, low: ArrayLike, high: ArrayLike, cell: float) -> Mesh:
    """Surface nets (Gibson 1998): a vertex in each cell that the surface crosses and a quad round each such edge."""
    axes = [np.arange(a, b + cell, cell) for a, b in zip(np.asarray(low), np.asarray(high), strict=True)]
    inside = field(np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)) < 0
    quads = []
    for axis in range(3):
        edges = np.argwhere(np.diff(inside, axis=axis))
        u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)[1:]
        ring = edges[:, None] - np.array([u + v, v, 0 * u, u])
        quads.append(np.where(inside[tuple(edges.T)][:, None, None], ring, ring[:, ::-1]))
    cells, corners = np.unique(np.concatenate(quads).reshape(-1, 3), axis=0, return_inverse=True)
    points = np.asarray(low) + (cells + 0.5) * cell
    for _ in range(4):
        slope = gradient(field, points, cell / 4)
        points -= unit(slope) * np.clip(field(points) / length(slope), -cell / 2, cell / 2)[:, None]
    triangles = corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Mesh(points, unit(gradient(field, points, cell / 4)), triangles)
