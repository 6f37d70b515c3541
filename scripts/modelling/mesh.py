"""Triangle meshes and their materials, in glTF's terms: Y up, metres, counter-clockwise fronts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


@dataclass
class Material:
    """Textures are in 0..1 as their files hold them, top row first. Alpha in the colour texture makes a cut-out."""

    name: str
    color: tuple[float, float, float] = (1, 1, 1)
    metallic: float = 0
    roughness: float = 1
    glass: bool = False
    color_texture: Array | None = None
    roughness_texture: Array | None = None
    normal_texture: Array | None = None


@dataclass
class Mesh:
    """`extra` holds further vertex attributes by their glTF names."""

    positions: Array
    normals: Array
    triangles: Array
    extra: dict[str, Array] = field(default_factory=dict)

    def placed(self, position: ArrayLike = (0, 0, 0), turn: Array | None = None) -> "Mesh":
        turn = np.eye(3) if turn is None else turn
        return replace(self, positions=self.positions @ turn.T + np.asarray(position), normals=self.normals @ turn.T)


Part = tuple[Mesh, Material]


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(length(vectors), 1e-20)[..., None])


def mix(a: ArrayLike, b: ArrayLike, share: Array) -> Array:
    """A colour between `a` and `b` for every element of `share`."""
    return np.asarray(np.asarray(a) * (1 - share[..., None]) + np.asarray(b) * share[..., None])


def smoothstep(low: float, high: float, x: Array) -> Array:
    t = np.clip((x - low) / (high - low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def rotation(axis: str, degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    return np.roll(about_x, "xyz".index(axis), axis=(0, 1))


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
        {name: np.concatenate([mesh.extra[name] for mesh in meshes]) for name in meshes[0].extra},
    )


def sheet(points: Array, normals: Array | None = None) -> Mesh:
    """A grid of points as a surface that faces along (first axis) x (second axis)."""
    rows, columns = points.shape[:2]
    if normals is None:
        normals = unit(np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1)))
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    uv = np.stack(np.meshgrid(np.linspace(0, 1, rows), np.linspace(0, 1, columns), indexing="ij"), axis=-1)
    return Mesh(points.reshape(-1, 3), normals.reshape(-1, 3), triangles, {"TEXCOORD_0": uv.reshape(-1, 2)})


def cube_faces(steps: Array) -> list[Array]:
    """Six outward-facing grids on the cube from -1 to 1, with lines at `steps`."""
    u, v = np.meshgrid(steps, steps, indexing="ij")
    sides = [np.stack([np.ones_like(u), u, v], axis=-1), np.stack([-np.ones_like(u), v, u], axis=-1)]
    return [np.roll(side, axis, axis=-1) for axis in range(3) for side in sides]


def bevelled_box(size: ArrayLike, bevel: float) -> Mesh:
    inner = np.asarray(size) / 2 - bevel
    faces = []
    for face in cube_faces(np.array([-1, -0.5, 0.5, 1])):
        normals = unit(np.trunc(face))
        faces.append(sheet(np.sign(face) * inner + normals * bevel, normals))
    return joined(faces)


def rounded(points: ArrayLike, rounds: int) -> Array:
    """Chaikin's corner cutting of an open polyline. A point given twice stays sharp."""
    line = np.asarray(points, dtype=float)
    for _ in range(rounds):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.concatenate([line[:1], cuts.reshape(-1, line.shape[1])[1:-1], line[-1:]])
    return np.asarray(line[np.append(True, length(np.diff(line, axis=0)) > 1e-9)])


def lathe(profile: ArrayLike, sides: int) -> Mesh:
    """Turns (radius, height) points about Y. A rising profile faces outwards."""
    points = np.asarray(profile, dtype=float)
    along = unit(np.gradient(points, axis=0))
    angle = np.linspace(0, 2 * np.pi, sides + 1)

    def turned(radius: Array, height: Array) -> Array:
        x, z = np.outer(radius, np.cos(angle)), np.outer(radius, np.sin(angle))
        return np.stack([x, np.broadcast_to(height[:, None], x.shape), z], axis=-1)

    return sheet(turned(points[:, 0], points[:, 1]), turned(along[:, 1], -along[:, 0]))
