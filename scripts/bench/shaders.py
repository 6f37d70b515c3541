#!/usr/bin/python3
"""What users' Godot shaders add to a frame, how long they take to compile, and what they gain from shared frames."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.options import common_parser
from bench.system import ROOT, hardware, install_tools, run, scratch, table

Coat = dict[str, Any]
ROUNDS = 5

# Each has about the 30 operations and two texture reads of the median public shader.
HEADER = """shader_type spatial;
uniform sampler2D paint : source_color;
uniform sampler2D noise;
uniform float amount = 0.5;
"""
TYPICAL = {
    "opaque": """void fragment() {
        float grain = texture(noise, UV * 2.0 + TIME * 0.1).r;
        float rim = pow(1.0 - dot(NORMAL, VIEW), 3.0);
        ALBEDO = mix(texture(paint, UV).rgb, vec3(0.2, 0.5, 0.9), smoothstep(amount - 0.1, amount + 0.1, grain));
        ROUGHNESS = 0.3 + 0.4 * texture(paint, UV).g;
        EMISSION = vec3(0.1, 0.3, 0.6) * rim;
    }""",
    "cutout": """void fragment() {
        float left = texture(noise, UV).r - 0.5 * amount - 0.15;
        if (left < 0.0) { discard; }
        ALBEDO = texture(paint, UV).rgb;
        ROUGHNESS = 0.5;
        EMISSION = vec3(1.5, 0.4, 0.05) * (1.0 - smoothstep(0.0, 0.03, left));
    }""",
    "overlay": """void fragment() {
        float up = (INV_VIEW_MATRIX * vec4(NORMAL, 0.0)).y + texture(noise, UV * 3.0).r - 0.5;
        ALPHA = smoothstep(0.9 - amount, 1.1 - amount, up);
        ALBEDO = vec3(0.8, 0.85, 0.9) + 0.1 * texture(paint, UV * 5.0).rgb;
        ROUGHNESS = 0.7;
    }""",
}


def write_textures(folder: Path) -> Coat:
    import numpy as np

    from modelling.images import write_image

    phases = np.random.default_rng(1).uniform(0, 2 * np.pi, (3, 12))
    y, x = np.mgrid[:1024, :1024] * (2 * np.pi / 1024)
    waves = [
        0.5 + 0.06 * sum(np.sin((3 + 2 * k) * x + (17 - 3 * k) * y + phase) for k, phase in enumerate(row))
        for row in phases
    ]
    write_image(folder / "paint.png", np.dstack(waves).clip(0, 1))
    write_image(folder / "noise.png", np.dstack([waves[0]] * 3).clip(0, 1))
    write_image(folder / "holed.png", np.dstack([*waves, waves[0]]).clip(0, 1))
    return {"paint": str(folder / "paint.png"), "noise": str(folder / "noise.png")}


def coats(folder: Path, textures: Coat, frost: Path | None, amount: Any) -> dict[str, Coat]:
    def typical(name: str) -> Coat:
        (folder / f"{name}.gdshader").write_text(HEADER + TYPICAL[name])
        return {"shader": str(folder / f"{name}.gdshader"), "uniforms": {**textures, "amount": amount}}

    masked = {"color": "#fff", "color_texture": str(folder / "holed.png"), "alpha_cutoff": 0.425}
    found: dict[str, Coat] = {
        "An opaque material": {"material": typical("opaque")},
        "A material with holes and a glowing border": {"material": typical("cutout")},
        "The same holes, with no shader": {"material": {**masked, "alpha_mode": "mask", "double_sided": False}},
        "A blended layer": {"layers": [typical("overlay")]},
        "The built-in frost": {"layers": [{"frost": {"frost_amount": amount, "space": "mesh"}}]},
    }
    if frost:
        found["The original frost"] = {"layers": [{"shader": str(frost), "uniforms": {"frost_amount": amount}}]}
    return found


def absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument(
        "--model", type=absolute, default=ROOT / "scenes/assets/rock.glb", help="it stands on the origin"
    )
    parser.add_argument("--frost", type=absolute, help="the published frost's .gdshader")
    parser.add_argument("--hdri", type=absolute, help="instead of a generated sky")
    parser.add_argument("--size", type=int, default=256, help="pixels on a side")
    parser.add_argument("--no-growth", action="store_true", help="leave out the shared frames")
    options = parser.parse_args()
    install_tools()

    from bench.hoarfrost import Hoarfrost, write_scene
    from bench.measure import Meter, Plan
    from bench.renderer import Job
    from bench.rows import JUDGED_GROWTH_FRAMES
    from bench.shots import GROWTH_FRAMES, Shot, Subject, default_hdri

    x, y, z = json.loads(run([options.program, "inspect", "--json", options.model]).stdout)[0]["size"]
    hdri, size = options.hdri or default_hdri(), (options.size, options.size)
    shot = Shot(Subject("model", options.model), (-x / 2, 0, -z / 2), (x / 2, y, z / 2), hdri, size)

    def frame_seconds(coat: Coat) -> float:
        return Hoarfrost(options.program, coat=coat).time(shot, Job(1, 32), 6)

    def check_seconds(folder: Path, coat: Coat) -> float:
        scene = write_scene(folder / "box.yaml", {"objects": [{"shape": "box", **coat}], "render": {"size": 1}})
        return run([options.program, "check", scene]).seconds

    def sharing_gain(coat: Coat) -> float:
        growing, plan = replace(shot, growing=True), Plan(JUDGED_GROWTH_FRAMES, (16, 64))
        shared, alone = (
            Meter(256, False).curves(Hoarfrost(options.program, shares, coat=coat), growing, plan)
            for shares in (True, False)
        )
        return alone.fixed[-1].seconds / shared.seconds_at(alone.fixed[-1].error)

    with scratch() as name:
        folder = Path(name)
        textures = write_textures(folder)
        fixed: dict[str, Coat] = {"plain": {}, **coats(folder, textures, options.frost, 0.55)}
        keyed = coats(folder, textures, options.frost, {"keys": {1: 0, GROWTH_FRAMES: 1}})
        rounds = [
            {title: (frame_seconds(coat), check_seconds(folder, coat)) for title, coat in fixed.items()}
            for _ in range(ROUNDS)
        ]
        frame, check = ({title: min(each[title][i] for each in rounds) for title in fixed} for i in (0, 1))
        rows = [
            [
                title,
                f"{frame[title] / frame['plain'] - 1:+.0%}",
                f"{check[title] - check['plain']:.2f} s",
                "" if options.no_growth or coat == fixed[title] else f"{sharing_gain(coat):.1f}x",
            ]
            for title, coat in keyed.items()
        ]
    print(f"{hardware()}. A plain frame takes {frame['plain']:.3f} s.\n")
    print(table(["Shader", "Adds to a frame", "Adds to `check`", "Gain from sharing 64 frames"], rows))


if __name__ == "__main__":
    main()
