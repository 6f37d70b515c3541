"""Models that are hard to light: solid glass, and a bush of cut-out leaves."""

import numpy as np

from modelling.mesh import Material, Part, joined, lathe, mix, rotation, rounded, sheet, smoothstep, unit


def goblet() -> list[Part]:
    outside = [(0, 0.002), (0.24, 0.002), (0.26, 0.03), (0.06, 0.05), (0.025, 0.18), (0.07, 0.26), (0.025, 0.33)]
    outside += [(0.08, 0.42), (0.34, 0.52), (0.33, 0.8), (0.28, 1)]
    inside = [(0.26, 1), (0.31, 0.8), (0.315, 0.54), (0.08, 0.46), (0, 0.46)]
    return [(lathe(rounded(outside + inside, 3), 96), Material("glass", roughness=0, glass=True))]


def leaf_material(size: int) -> Material:
    along, across = np.meshgrid(np.linspace(0, 1, size), np.linspace(-1, 1, size), indexing="ij")
    outline = np.sin(np.pi * along**0.8) * (0.8 + 0.08 * np.sin(along * 60))
    veins = smoothstep(0.8, 1, np.cos((along - 0.3 * np.abs(across)) * 50))
    color = mix((0.2, 0.42, 0.12), (0.45, 0.6, 0.22), veins)
    return Material("leaf", roughness=0.5, color_texture=np.dstack([color, np.abs(across) < outline]))


def bush(leaves: int = 6000, texels: int = 256) -> list[Part]:
    rng = np.random.default_rng(2)
    tips = unit(rng.normal(size=(24, 3))) * (0.42, 0.3, 0.42) + (0, 0.8, 0)
    leaf = sheet(np.array([[[x, 0, z] for x in (-0.03, 0.03)] for z in (-0.04, 0.04)]))
    cards = []
    for tip in tips[rng.integers(len(tips), size=leaves)]:
        turn = rotation("y", rng.uniform(0, 360)) @ rotation("x", rng.normal(0, 35))
        cards.append(leaf.placed(tip + np.clip(rng.normal(0, 0.09, 3), -0.2, 0.2), turn))
    trunk = lathe(rounded([(0.12, 0), (0.05, 0.08), (0.04, 0.6), (0.01, 0.95)], 2), 16)
    return [(joined(cards), leaf_material(texels)), (trunk, Material("bark", (0.12, 0.07, 0.04), roughness=0.8))]
