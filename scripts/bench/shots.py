"""What every renderer is asked to draw, and the generated models that it is drawn from."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.system import CACHE, ROOT, file_hash, note
from modelling.figure import figure
from modelling.glb import write_glb
from modelling.images import write_image
from modelling.mesh import mix, smoothstep, unit
from modelling.props import bush, goblet
from modelling.rock import rock

Vector = tuple[float, float, float]
FOV = 36
FPS = 25
BOUNCES = 6
FRAMES_PER_TURN = 75
GROWTH_FRAMES = 64
FLOOR_GREY = 0.3
FLOOR_ROUGHNESS = 0.6
FROST_SCALE = 12
FROST_EMISSION = 0.6
BORDER_COLOR = (1.0, 0.2, 0.02)
BORDER_EMISSION = 6


@dataclass(frozen=True)
class Subject:
    name: str
    model: Path
    effect: str = "none"  # or frost, or dissolve
    animated: bool = False


@dataclass(frozen=True)
class Shot:
    """A subject on a floor under an HDRI. Either the camera circles it, or the camera stands and the effect grows."""

    subject: Subject
    low: Vector
    high: Vector
    hdri: Path
    size: tuple[int, int]
    growing: bool = False
    matte_floor: bool = False  # Lambert's, on which the renderers have no room to disagree
    defaults: bool = False  # each renderer keeps its own bounces, clamp and pixel filter

    @property
    def frames(self) -> int:
        return GROWTH_FRAMES if self.growing else FRAMES_PER_TURN

    @property
    def key(self) -> object:
        return (self, file_hash(self.subject.model), file_hash(self.hdri), file_hash(Path(__file__)))

    @property
    def centre(self) -> list[float]:
        return [(a + b) / 2 for a, b in zip(self.low, self.high, strict=True)]

    @property
    def radius(self) -> float:
        return math.dist(self.low, self.high) / 2

    @property
    def height(self) -> float:
        return self.high[1] - self.low[1]

    @property
    def floor_centre(self) -> list[float]:
        return [self.centre[0], self.low[1] - 0.001 * self.radius, self.centre[2]]

    @property
    def floor_size(self) -> float:
        return 8 * self.radius

    def eye(self, frame: int) -> list[float]:
        angle = 0.5 + (0 if self.growing else 2 * math.pi * (frame - 1) / FRAMES_PER_TURN)
        offset = unit(np.array([math.sin(angle), 0.33, math.cos(angle)])) * 3.1 * self.radius
        return [float(value) for value in offset + self.centre]

    def progress(self, frame: int) -> float:
        return (frame - 1) / (GROWTH_FRAMES - 1) if self.growing else 0.5

    def frost_amount(self, frame: int) -> float:
        return self.progress(frame) if self.growing else 0.55

    def dissolve(self, frame: int) -> dict[str, float]:
        """The shader's own controls, for a cut that rises through the model."""
        noise = 0.12 * self.height
        return {
            "offset": 1 + self.low[1] + (self.height + noise) * self.progress(frame),
            "border_height": 0.03 * self.height,
            "wave_amplitude": 0,
            "noise_influence": noise,
            "noise_speed": 0,
            "emission_intensity": BORDER_EMISSION,
        }


def generated(name: str, write: Callable[[Path], None]) -> Path:
    file = CACHE / "models" / file_hash(*sorted((ROOT / "scripts/modelling").glob("*.py"))) / name
    if not file.exists():
        note(f"making {name}")
        file.parent.mkdir(parents=True, exist_ok=True)
        write(file)
    return file


def rock_model(triangles: int) -> Path:
    return generated(f"rock-{triangles}.glb", lambda file: write_glb(file, rock(triangles)))


def figure_model() -> Path:
    return generated("figure.glb", lambda file: write_glb(file, *figure(100_000)))


def write_sky(file: Path) -> None:
    """A blue sky with a small warm sun and a broad soft light."""
    polar, azimuth = np.meshgrid((np.arange(512) + 0.5) / 512, (np.arange(1024) + 0.5) / 512 - 1, indexing="ij")
    polar, azimuth = polar * np.pi, azimuth * np.pi
    towards = np.stack([np.sin(polar) * np.sin(azimuth), np.cos(polar), -np.sin(polar) * np.cos(azimuth)], axis=-1)
    sky = mix((0.5, 0.55, 0.6), (0.15, 0.27, 0.55), smoothstep(0, 0.7, towards[..., 1]))
    sky = mix((0.12, 0.11, 0.1), sky, smoothstep(-0.05, 0.02, towards[..., 1]))
    for direction, degrees, color in [((-0.4, 0.7, 0.6), 5, (130, 112, 88)), ((0.9, 0.4, -0.3), 22, (2.5, 2.8, 3.2))]:
        edges = np.cos(np.radians([degrees * 1.2, degrees * 0.8]))
        sky = mix(sky, color, smoothstep(edges[0], edges[1], towards @ unit(np.array(direction))))
    write_image(file, sky)


def default_hdri() -> Path:
    return generated(f"sky-{file_hash(Path(__file__))}.hdr", write_sky)


STATUE = ROOT / "scenes/assets/statue.glb"
CRATE = ROOT / "scenes/assets/crate.glb"
OWN_SUBJECTS: dict[str, Callable[[], Subject]] = {
    "prop": lambda: Subject("prop", CRATE),
    "statue": lambda: Subject("statue", STATUE),
    "frost": lambda: Subject("frost", STATUE, "frost"),
    "dissolve": lambda: Subject("dissolve", STATUE, "dissolve"),
    "glass": lambda: Subject("glass", generated("goblet.glb", lambda file: write_glb(file, goblet()))),
    "foliage": lambda: Subject("foliage", generated("bush.glb", lambda file: write_glb(file, bush()))),
    "skinned": lambda: Subject("skinned", figure_model(), animated=True),
    "dense": lambda: Subject("dense", rock_model(5_000_000)),
}


def choose_subjects(names: Sequence[str] | None, models: Path | None, default: Sequence[str]) -> list[Subject]:
    """Those named, or else the default ones and every glTF under `models`, each called after its folder or file."""
    files = sorted(file for file in models.rglob("*") if file.suffix.lower() in (".glb", ".gltf")) if models else []
    found: dict[str, Subject] = {}
    for file in files:
        has_own_folder = file.parent != models and sum(other.parent == file.parent for other in files) == 1
        name = file.parent.name if has_own_folder else file.stem
        while name in found or name in OWN_SUBJECTS:
            name = f"{file.parent.name}-{name}"
        found[name] = Subject(name, file.resolve())
    names = names or [*default, *found]
    for name in names:
        if name not in found and name not in OWN_SUBJECTS:
            raise SystemExit(f"There is no scene '{name}': choose from {', '.join([*OWN_SUBJECTS, *found])}.")
    return [found[name] if name in found else OWN_SUBJECTS[name]() for name in names]
