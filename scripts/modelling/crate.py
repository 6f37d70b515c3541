"""A braced wooden crate, 0.9 m on a side."""

import itertools

import numpy as np

from modelling.mesh import Array, Material, Mesh, Part, bevelled_box, joined, lathe, mix, rotation, smoothstep
from modelling.noise import normal_map, tiling_noise

HALF = 0.45
BATTEN = 0.11
THICKNESS = 0.03
STRIPS = 8  # boards in the texture: the first five are planks and the rest, darker, battens
TEXELS = 512


def wood() -> Material:
    rng = np.random.default_rng(3)
    v, u = np.mgrid[0:TEXELS, 0:TEXELS] / TEXELS
    strip = (v * STRIPS).astype(int)
    rings = v * 46 + 0.9 * tiling_noise(TEXELS, 1, 1, 7, falloff=4)
    knots = np.zeros_like(u)
    for row in (0, 2, 3, 6):
        reach = np.hypot((u - rng.uniform(0.2, 0.8)) / 0.035, (v - (row + rng.uniform(0.35, 0.65)) / STRIPS) / 0.016)
        rings += 2.2 * np.exp(-reach / 1.6)
        knots += 1 - smoothstep(0.3, 1, reach)
    late_wood = smoothstep(0.35, 0.9, rings % 1) * (1 - smoothstep(0.88, 1, rings % 1))
    fibres = tiling_noise(TEXELS, 2, 5, 160)
    dark = np.clip(0.22 + 0.38 * late_wood + 0.09 * fibres + 0.6 * knots, 0, 1)
    tone = np.array([1, 0.9, 1.04, 0.94, 0.86, 0.76, 0.7, 0.8])[strip] * (1 + 0.04 * tiling_noise(TEXELS, 3, 2, 6))
    return Material(
        "wood",
        color_texture=np.clip(mix((0.8, 0.57, 0.33), (0.38, 0.2, 0.1), dark) * tone[..., None], 0, 1),
        roughness_texture=(0.52 + 0.3 * dark)[::2, ::2],
        normal_texture=normal_map(0.3 * late_wood + 0.12 * fibres),
    )


def board(span: float, width: float, thickness: float, strip: int, shift: float) -> Mesh:
    """Lies along X and faces Z. The grain wraps round its edges."""
    mesh = bevelled_box((span, width, thickness), 0.005)
    x, y, z = mesh.positions.T
    inset = thickness / 2 - np.abs(z)
    on_end = np.repeat([True, True, False, False, False, False], len(x) // 6)
    on_edge = np.repeat([False, False, True, True, False, False], len(x) // 6)
    along = np.where(on_end, x + z, x)
    across = np.where(on_edge, z, y * (1 - inset)) / 0.17
    mesh.extra = {"TEXCOORD_0": np.column_stack([along + shift, (strip + 0.5 + across) / STRIPS])}
    return mesh


def crate() -> list[Part]:
    rng = np.random.default_rng(5)
    nail = lathe([(0.0095, 0), (0.008, 0.0028), (0, 0.004)], 8).placed(turn=rotation("x", 90))
    nail.extra = {}
    boards: list[Mesh] = []
    nails: list[Mesh] = []

    def side(turn: Array, half_width: float, half_height: float, braced: bool) -> None:
        def add(span: float, width: float, strip: int, centre: tuple[float, float, float], angle: float = 0) -> None:
            mesh = board(span, width, THICKNESS, strip, rng.random())
            boards.append(mesh.placed(centre, rotation("z", angle)).placed((0, HALF, 0), turn))

        def pin(x: float, y: float, z: float = HALF) -> None:
            nails.append(
                nail.placed((x + rng.normal(0, 0.002), y + rng.normal(0, 0.002), z)).placed((0, HALF, 0), turn)
            )

        face = HALF - THICKNESS / 2
        pitch = 2 * (HALF - 2 * THICKNESS) / 5
        for row, strip in enumerate(rng.permutation(5)):
            add(2 * (HALF - THICKNESS) - 0.004, pitch - 0.004, strip, (0, (row - 2) * pitch, face - THICKNESS))
        post, rail = half_width - BATTEN / 2, half_height - BATTEN / 2
        for sign in (-1, 1):
            add(2 * half_height, BATTEN, rng.integers(5, 8), (sign * post, 0, face), 90)
            add(2 * (half_width - BATTEN), BATTEN, rng.integers(5, 8), (0, sign * rail, face))
        for x, y in itertools.product((-1, 1), repeat=2):
            pin(x * (post + 0.018), y * (rail + 0.018))
            pin(x * (post - 0.018), y * (rail - 0.018))
            pin(x * (post - BATTEN), y * rail)
        if braced:
            add(2 * np.hypot(post, rail) - 0.1, BATTEN, 7, (0, 0, face - 0.006), np.degrees(np.arctan2(rail, post)))
            for share in (-0.68, 0, 0.68):
                pin(share * post, share * rail, HALF - 0.006)

    for quarter in range(4):
        side(rotation("y", 90 * quarter), HALF - THICKNESS * (quarter % 2), HALF, braced=True)
    for angle in (-90, 90):
        side(rotation("x", angle), HALF - THICKNESS, HALF - THICKNESS, braced=False)
    return [(joined(boards), wood()), (joined(nails), Material("iron", (0.2, 0.2, 0.21), metallic=1, roughness=0.4))]
