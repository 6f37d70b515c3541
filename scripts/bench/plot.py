"""Error against time as an SVG, a panel for each scene."""

import math
from collections.abc import Sequence
from html import escape

from bench.error import Curves

COLORS = {"hoarfrost": "#1673c9", "Cycles": "#e0730d", "OSPRay": "#6b7280"}
WIDTH, HEIGHT = 250, 200
LEFT, RIGHT, TOP, BOTTOM = 48, 238, 26, 170
COLUMNS = 4
LEGEND = 30


class Axis:
    """Logarithmic."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        self.low, self.high = min(values) / 1.25, max(values) * 1.25
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = math.log(value / self.low) / math.log(self.high / self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, leading_digits: Sequence[int]) -> list[float]:
        values = [digit * 10.0**power for power in range(-5, 5) for digit in leading_digits]
        return [value for value in values if self.low <= value <= self.high]


def text(x: float, y: float, words: str, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def panel(title: str, results: dict[str, Curves]) -> list[str]:
    points = [point for curves in results.values() for point in curves.fixed + curves.adaptive]
    x = Axis([point.seconds for point in points], LEFT, RIGHT)
    y = Axis([point.error for point in points], BOTTOM, TOP)
    marks = [text(LEFT, TOP - 8, title, 'font-weight="bold"')]
    for tick in x.ticks([1]):
        marks += [f'<path d="M{x(tick)} {TOP}V{BOTTOM}" stroke="#ddd"/>', text(x(tick), BOTTOM + 14, f"{tick:g} s")]
    for tick in y.ticks([1, 2, 5]):
        marks.append(f'<path d="M{LEFT} {y(tick)}H{RIGHT}" stroke="#ddd"/>')
        marks.append(text(LEFT - 4, y(tick) + 4, f"{100 * tick:g}%", 'text-anchor="end"'))
    for name, curves in results.items():
        color = COLORS[name]
        line = " ".join(f"{x(point.seconds)},{y(point.error)}" for point in curves.fixed)
        marks.append(f'<polyline points="{line}" fill="none" stroke="{color}" stroke-width="2"/>')
        for curve, fill in ((curves.fixed, color), (curves.adaptive, "white")):
            marks += [
                f'<circle cx="{x(p.seconds)}" cy="{y(p.error)}" r="3" fill="{fill}" stroke="{color}"/>' for p in curve
            ]
    return marks


def plot(scenes: dict[str, dict[str, Curves]]) -> str:
    width, height = WIDTH * COLUMNS, LEGEND + HEIGHT * math.ceil(len(scenes) / COLUMNS)
    size = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    marks = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11" fill="#222">']
    marks.append(f'<rect width="{width}" height="{height}" fill="white"/>')
    for index, (name, color) in enumerate(COLORS.items()):
        marks.append(text(LEFT + 80 * index, 20, name, f'fill="{color}" font-weight="bold"'))
    caption = "Error against seconds a frame: lower left is better. Open dots are adaptive sampling."
    marks.append(text(WIDTH + LEFT, 20, caption, ""))
    for index, (title, results) in enumerate(scenes.items()):
        origin = f"{WIDTH * (index % COLUMNS)} {LEGEND + HEIGHT * (index // COLUMNS)}"
        marks += [f'<g transform="translate({origin})">', *panel(title, results), "</g>"]
    return "\n".join([*marks, "</svg>\n"])
