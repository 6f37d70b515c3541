"""A chess knight in green serpentine and gold, on a stone plinth. It is 1.5 m tall and faces +X."""

import numpy as np

from modelling.mesh import Array, Material, Part, bevelled_box, joined, lathe, mix, rounded, smoothstep
from modelling.noise import solid_noise
from modelling.sdf import ball, blend, carve, stroke, surface

NECK_HEIGHT = 0.58
CELL = 0.009


def mirrored(points: Array) -> Array:
    return np.concatenate([points[..., :2], np.abs(points[..., 2:])], axis=-1)


def head(p: Array) -> Array:
    skull = stroke(
        p, [(0.07, 0.70, 0, 0.088), (0.17, 0.655, 0, 0.09), (0.27, 0.545, 0, 0.058), (0.345, 0.465, 0, 0.052)], 0.85
    )
    shape = blend(skull, ball(p, (0.135, 0.60, 0.038), 0.088, 0.52), 0.016)
    shape = blend(shape, ball(p, (0.352, 0.452, 0), 0.054, 0.95), 0.02)
    jaw = stroke(p, [(0.15, 0.57, 0, 0.05), (0.235, 0.49, 0, 0.038), (0.303, 0.415, 0, 0.036)], 1.1)
    shape = blend(shape, jaw, 0.018)
    mouth = stroke(p * (1, 1, 0), [(0.272, 0.468, 0, 0.007), (0.30, 0.44, 0, 0.004), (0.345, 0.385, 0, 0.009)])
    shape = carve(shape, mouth, 0.012)
    shape = blend(shape, stroke(p, [(0.345, 0.495, 0.031, 0.018), (0.372, 0.468, 0.031, 0.025)]), 0.012)
    shape = carve(shape, stroke(p, [(0.358, 0.493, 0.048, 0.006), (0.384, 0.468, 0.044, 0.015)]), 0.01)
    shape = blend(shape, stroke(p, [(0.17, 0.62, 0.066, 0.012), (0.255, 0.545, 0.043, 0.008)]), 0.02)
    brow = stroke(p, [(0.155, 0.70, 0.06, 0.012), (0.2, 0.70, 0.062, 0.017), (0.228, 0.648, 0.05, 0.009)])
    shape = carve(blend(shape, brow, 0.018), ball(p, (0.196, 0.664, 0.084), 0.022), 0.012)
    ear = stroke(p, [(0.075, 0.75, 0.043, 0.025), (0.078, 0.825, 0.058, 0.036), (0.104, 0.885, 0.06, 0.009)], 0.85)
    hollow = stroke(p, [(0.097, 0.79, 0.064, 0.008), (0.101, 0.82, 0.074, 0.019), (0.113, 0.862, 0.076, 0.004)])
    return blend(shape, carve(ear, hollow, 0.008), 0.018)


def horse(points: Array) -> Array:
    p = mirrored(points)
    spine = [(-0.01, -0.03, 0, 0.185), (0.05, 0.13, 0, 0.215), (-0.05, 0.36, 0, 0.165)]
    spine += [(-0.085, 0.55, 0, 0.125), (-0.03, 0.67, 0, 0.102), (0.06, 0.70, 0, 0.085)]
    shape = stroke(p, spine, 0.72, rounds=3)
    chest = ball(p, (0.12, 0.13, 0.045), 0.125, 0.7)
    tendon = stroke(p, [(0.02, 0.62, 0.04, 0.03), (-0.03, 0.44, 0.075, 0.04), (0.09, 0.2, 0.09, 0.045)])
    shape = blend(blend(shape, chest, 0.04), tendon, 0.03)
    shape = blend(shape, head(p), 0.022)
    return carve(shape, p[..., 1] + 0.01, 0.01)


def mane(points: Array) -> Array:
    p = mirrored(points)
    crest = rounded([(0.04, 0.775), (-0.1, 0.77), (-0.21, 0.6), (-0.215, 0.4), (-0.17, 0.19), (-0.18, 0.12)], 4)
    travelled = np.append(0, np.cumsum(np.hypot(*np.diff(crest, axis=0).T)))

    def beside_crest(along: float, out: float) -> Array:
        here, ahead = (np.array([np.interp(at, travelled, axis) for axis in crest.T]) for at in (along, along + 0.01))
        forward = (ahead - here) / np.hypot(*(ahead - here))
        return np.asarray(here + out * np.array([forward[1], -forward[0]]))

    shape = stroke(p, [(0.06, 0.78, 0, 0.022), (0.15, 0.785, 0, 0.032), (0.205, 0.715, 0, 0.007)], 1.1)
    for along in np.linspace(0, travelled[-1] - 0.16, 12):
        steps = [
            (0, -0.035, 0.036, 0.022),
            (0.03, 0.02, 0.022, 0.04),
            (0.09, 0.055, 0.006, 0.026),
            (0.135, 0.09, 0, 0.006),
        ]
        lock = [(*beside_crest(along + ahead, out), aside, radius) for ahead, out, aside, radius in steps]
        shape = blend(shape, stroke(p, lock), 0.005)
    return shape


def serpentine(points: Array) -> Array:
    warp = solid_noise(points * 4, 1, octaves=4)
    veins = 1 - smoothstep(0, 0.3, np.abs(np.sin(points @ (5, 7, 3) + 2.2 * warp)))
    body = mix((0.012, 0.06, 0.05), (0.03, 0.17, 0.125), smoothstep(-0.9, 0.9, solid_noise(points * 7, 2, octaves=3)))
    return mix(body, (0.16, 0.36, 0.28), 0.4 * veins)


def statue() -> list[Part]:
    body = surface(horse, (-0.26, -0.04, -0.19), (0.44, 0.93, 0.19), CELL).placed((0, NECK_HEIGHT, 0))
    foot = [(0, 0.3), (0.3, 0.3), (0.3, 0.3), (0.325, 0.33), (0.315, 0.38), (0.28, 0.39), (0.28, 0.39)]
    foot += [
        (0.28, 0.42),
        (0.225, 0.44),
        (0.205, 0.5),
        (0.25, 0.53),
        (0.262, 0.555),
        (0.245, 0.58),
        (0.2, 0.582),
        (0, 0.582),
    ]
    base = lathe(rounded(foot, 2), 56)
    for mesh in (body, base):
        mesh.extra = {"COLOR_0": serpentine(mesh.positions)}

    circle = np.linspace(0, 2 * np.pi, 9)
    bead = np.column_stack([np.cos(circle), np.sin(circle)])
    gilding = [lathe(bead * 0.014 + centre, 56) for centre in [(0.283, 0.398), (0.226, 0.506)]]
    eye = lathe(0.018 * np.column_stack([np.sin(circle / 2), -np.cos(circle / 2)]), 12)
    gilding += [eye.placed((0.194, NECK_HEIGHT + 0.664, side)) for side in (-0.06, 0.06)]
    gilding.append(surface(mane, (-0.35, 0.05, -0.1), (0.25, 0.92, 0.1), CELL).placed((0, NECK_HEIGHT, 0)))

    courses = [(0.8, 0, 0.07), (0.7, 0.069, 0.251), (0.76, 0.25, 0.301)]
    plinth = [bevelled_box((side, top - low, side), 0.01).placed((0, (low + top) / 2, 0)) for side, low, top in courses]
    for mesh in gilding + plinth:
        mesh.extra = {}
    return [
        (joined([body, base]), Material("serpentine", roughness=0.26)),
        (joined(gilding), Material("gold", (0.95, 0.68, 0.28), metallic=1, roughness=0.32)),
        (joined(plinth), Material("plinth", (0.11, 0.115, 0.13), roughness=0.55)),
    ]
