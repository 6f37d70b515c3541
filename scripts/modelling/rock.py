"""A weathered boulder, about 1.4 m wide."""

import numpy as np

from modelling.mesh import Array, Material, Part, cube_faces, joined, mix, sheet, smoothstep, unit
from modelling.noise import normal_map, solid_noise, tiling_noise


def boulder(directions: Array) -> Array:
    """A ball with slabs split off it, then roughened."""
    rng = np.random.default_rng(11)
    sharpness = 70
    closeness = np.full(directions.shape[:-1], 0.85**sharpness)
    for plane in unit(np.vstack([(0.15, 1, 0.1), rng.normal(size=(33, 3))])):
        closeness += np.maximum(directions @ plane / rng.uniform(0.8, 1), 0) ** sharpness
    points = directions * closeness[..., None] ** (-1 / sharpness)
    strata = solid_noise(points * (1, 7, 1) + points[..., :1] * (0, 2.5, 0), 4, octaves=2)
    points *= 1 + (0.04 * solid_noise(points * 2.2, 3, octaves=5) + 0.035 * strata)[..., None]
    points = points * (0.76, 0.62, 0.62) + (0, 0.36, 0)
    points[..., 1] = np.logaddexp(0, points[..., 1] * 60) / 60
    return np.asarray(points)


def granite() -> Material:
    size = 384
    grains, blotches = tiling_noise(size, 1, 70, 70), tiling_noise(size, 2, 6, 6, falloff=1.6)
    stone = mix((0.3, 0.29, 0.29), (0.52, 0.48, 0.44), np.clip(0.5 + 0.12 * blotches + 0.13 * grains, 0, 1))
    lichen = smoothstep(1.5, 1.9, tiling_noise(size, 3, 9, 9, falloff=1.7))
    return Material(
        "granite",
        roughness=0.8,
        color_texture=mix(stone, (0.56, 0.55, 0.36), 0.7 * lichen),
        normal_texture=normal_map(1.6 * tiling_noise(size, 4, 10, 10) + 0.12 * grains),
    )


def rock(triangles: int = 13_000) -> list[Part]:
    cells = round(np.sqrt(triangles / 12))
    # Each face overhangs by one cell, so that its normals agree with its neighbours' along the seam.
    steps = np.tan(np.arange(-1, cells + 2) / cells * np.pi / 2 - np.pi / 4)
    faces = []
    for face in cube_faces(steps):
        points = boulder(unit(face))
        normals = sheet(points).normals.reshape(points.shape)
        faces.append(sheet(points[1:-1, 1:-1], normals[1:-1, 1:-1]))
    return [(joined(faces), granite())]
