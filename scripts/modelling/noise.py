"""Seeded noise for shapes and textures."""

import itertools

import numpy as np

from modelling.mesh import Array, unit


def solid_noise(points: Array, seed: int, octaves: int = 1) -> Array:
    """Fractal value noise in about -1..1, with features one unit across."""
    lattice = np.random.default_rng(seed).uniform(-1, 1, (32, 32, 32))
    total = np.zeros(points.shape[:-1])
    for octave in range(octaves):
        scaled = np.moveaxis(points, -1, 0) * 2.03**octave + 7.3 * octave
        cell = np.floor(scaled).astype(int)
        t = scaled - cell
        t = t * t * (3 - 2 * t)
        weights, corners = (1 - t, t), (cell & 31, (cell + 1) & 31)
        for x, y, z in itertools.product((0, 1), repeat=3):
            weight = weights[x][0] * weights[y][1] * weights[z][2]
            total += 0.5**octave * weight * lattice[corners[x][0], corners[y][1], corners[z][2]]
    return total


def tiling_noise(size: int, seed: int, across: float, down: float, falloff: float = 2) -> Array:
    """A square of unit variance that tiles, with about `across` features in a row and `down` in a column."""
    frequency = np.fft.fftfreq(size, 1 / size)
    radius = np.hypot(frequency[None, :] / across, frequency[:, None] / down)
    white = np.random.default_rng(seed).normal(size=(size, size))
    noise = np.fft.ifft2(np.fft.fft2(white) / (1 + radius**2) ** (falloff / 2)).real
    return np.asarray((noise - noise.mean()) / noise.std())


def normal_map(height: Array) -> Array:
    """A tiling height field, measured in texels, as a normal map with green up."""
    right = (np.roll(height, -1, axis=1) - np.roll(height, 1, axis=1)) / 2
    up = (np.roll(height, 1, axis=0) - np.roll(height, -1, axis=0)) / 2
    return unit(np.stack([-right, -up, np.ones_like(height)], axis=-1)) / 2 + 0.5
