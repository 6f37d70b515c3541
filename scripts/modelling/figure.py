"""A skinned mannequin that walks on the spot."""

import numpy as np

from modelling.glb import Rig
from modelling.mesh import Array, Material, Part, mix, smoothstep
from modelling.sdf import blend, stroke, surface

Point = tuple[float, float, float, float]  # with the limb's radius there
Bone = tuple[int, Point, Point, float, float]  # parent, head, tail, swing in degrees, phase in strides
AREA = 1.0  # of the skin, roughly, in square metres


def bones() -> list[Bone]:
    found: list[Bone] = [
        (0, (0, 0.95, 0, 0.13), (0, 1.33, 0, 0.15), 2, 0),
        (0, (0, 1.55, 0, 0.07), (0, 1.67, 0, 0.11), 6, 0.2),
    ]
    for side, phase in ((-1, 0), (1, 0.5)):
        knee, elbow = (side * 0.13, 0.5, 0.02, 0.06), (side * 0.33, 1.15, 0, 0.045)
        thigh = len(found)
        found.append((0, (side * 0.1, 0.9, 0, 0.09), knee, 25, phase))
        found.append((thigh, knee, (side * 0.15, 0.07, 0, 0.05), 20, phase + 0.25))
        found.append((0, (side * 0.18, 1.4, 0, 0.06), elbow, 25, phase + 0.5))
        found.append((thigh + 2, elbow, (side * 0.42, 0.88, 0.05, 0.04), 20, phase + 0.6))
    return found


def figure(triangles: int) -> tuple[list[Part], Rig]:
    skeleton = bones()

    def distances(points: Array) -> list[Array]:
        return [stroke(points, [head, tail], rounds=0) for _, head, tail, _, _ in skeleton]

    def skin(points: Array) -> Array:
        shape, *others = distances(points)
        for other in others:
            shape = blend(shape, other, 0.05)
        return shape

    mesh = surface(skin, (-0.6, -0.15, -0.3), (0.6, 1.95, 0.3), np.sqrt(4.85 * AREA / triangles))
    pull = np.exp(-np.column_stack(distances(mesh.positions)) / 0.025)
    joints = np.argsort(-pull)[:, :4]
    weights = np.take_along_axis(pull, joints, axis=1)
    stripes = smoothstep(-0.2, 0.2, np.sin(mesh.positions[:, 1] * 45))
    mesh.extra = {
        "COLOR_0": mix((0.55, 0.08, 0.05), (0.75, 0.7, 0.6), stripes),
        "JOINTS_0": joints.astype(np.uint8),
        "WEIGHTS_0": weights / weights.sum(axis=1, keepdims=True),
    }
    times = np.linspace(0, 1, 26)
    half_angles = np.array(
        [np.radians(swing) / 2 * np.sin(2 * np.pi * (times + phase)) for *_, swing, phase in skeleton]
    )
    rotations = np.stack([np.sin(half_angles), 0 * half_angles, 0 * half_angles, np.cos(half_angles)], axis=-1)
    rig = Rig(np.array([bone[1][:3] for bone in skeleton]), [bone[0] for bone in skeleton], times, rotations)
    return [(mesh, Material("cloth", roughness=0.6))], rig
