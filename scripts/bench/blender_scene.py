"""Runs inside Blender: builds a shot with Cycles' own nodes."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Vector

Request = dict[str, Any]


def from_y_up(point: Sequence[float]) -> Any:
    return Vector((point[0], -point[2], point[1]))


class Graph:
    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def node(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: Any) -> Any:
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in settings.items():
            setattr(node, name, value)
        for name, value in (inputs or {}).items():
            self.feed(node.inputs[name], value)
        return node

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *operands: Any) -> Any:
        return self.node("Math", dict(enumerate(operands)), operation=operation).outputs[0]

    def ramp(self, value: Any, start: float, end: float, low: float = 0, high: float = 1) -> Any:
        inputs = dict(enumerate((value, start, end, low, high)))
        return self.node("MapRange", inputs, interpolation_type="SMOOTHSTEP").outputs[0]

    def mix(self, share: Any, a: Any, b: Any) -> Any:
        return self.node("MixShader", {0: share, 1: a, 2: b}).outputs[0]


def frost(graph: Graph, below: Any, amount: Any, request: Request) -> Any:
    """Two built-in noises stand in for the shader's eight, and look much like them."""
    position = graph.node("NewGeometry").outputs["Position"]
    # Blender's noise is finer at the same scale, and more edges would count against it as error.
    scale = 0.55 * request["frost_scale"]
    noise = graph.node("TexNoise", {"Vector": position, "Scale": scale, "Detail": 3}).outputs["Factor"]
    ridge = graph.math("MULTIPLY_ADD", graph.math("ABSOLUTE", graph.math("SUBTRACT", noise, 0.5)), -5, 0.85)
    blotch = graph.node("TexNoise", {"Vector": position, "Scale": 0.35 * scale, "Detail": 2}).outputs["Factor"]
    field = graph.math("MULTIPLY_ADD", ridge, 0.72, graph.math("MULTIPLY_ADD", blotch, 0.28, amount))
    coverage = graph.math("MULTIPLY", graph.ramp(field, 0.92, 1.18), graph.ramp(ridge, 0.46, 0.8, 0.12, 0.8))
    color = (0.6, 0.8, 1, 1)
    layer = {"Base Color": color, "Roughness": 0.4, "Specular IOR Level": 0.55, "Emission Color": color}
    surface = graph.node("BsdfPrincipled", {**layer, "Emission Strength": 0.22 * request["frost_emission"]})
    return graph.mix(coverage, below, surface.outputs[0])


def dissolve(graph: Graph, below: Any, offset: Any, request: Request) -> Any:
    settings = request["dissolve"]
    geometry = graph.node("NewGeometry")
    position = geometry.outputs["Position"]
    scale = 0.7 / settings["noise_influence"]
    noise = graph.node("TexNoise", {"Vector": position, "Scale": scale, "Detail": 1}).outputs["Factor"]
    height = graph.node("SeparateXYZ", {0: position}).outputs["Z"]
    above_cut = graph.math("SUBTRACT", graph.math("MULTIPLY_ADD", noise, settings["noise_influence"], height), offset)
    color = (*request["border_color"], 1)
    matte = graph.node("BsdfDiffuse", {"Color": color}).outputs[0]
    glow = graph.node("Emission", {"Color": color, "Strength": settings["emission_intensity"]}).outputs[0]
    border = graph.node("AddShader", {0: matte, 1: glow}).outputs[0]
    kept = graph.mix(geometry.outputs["Backfacing"], below, matte)
    solid = graph.mix(graph.math("GREATER_THAN", above_cut, settings["border_height"] - 1), border, kept)
    return graph.mix(graph.math("GREATER_THAN", above_cut, -1), graph.node("BsdfTransparent").outputs[0], solid)


def add_effect(request: Request) -> list[Any]:
    """Returns the sockets that hold the frost's amount or the dissolve's offset."""
    if request["effect"] == "none":
        return []
    controls = []
    for material in bpy.data.materials:
        graph = Graph(material.node_tree)
        surface = material.node_tree.get_output_node("CYCLES").inputs["Surface"]
        controls.append(graph.node("Value").outputs[0])
        effect = frost if request["effect"] == "frost" else dissolve
        graph.feed(surface, effect(graph, surface.links[0].from_socket, controls[-1], request))
        # Cycles would sample the whole mesh to find its thin border, which leaves more noise than not trying.
        material.cycles.emission_sampling = "NONE"
    return controls


def add_stage(request: Request) -> None:
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_plane_add(size=request["floor_size"], location=from_y_up(request["floor_centre"]))
    floor = bpy.data.materials.new("floor")
    surface = floor.node_tree.nodes["Principled BSDF"].inputs
    surface["Base Color"].default_value = [request["floor_grey"]] * 3 + [1]
    surface["Roughness"].default_value = request["floor_roughness"]
    if request["matte_floor"]:
        nodes = floor.node_tree.nodes
        matte = nodes.new("ShaderNodeBsdfDiffuse")
        matte.inputs["Color"].default_value = surface["Base Color"].default_value
        floor.node_tree.links.new(matte.outputs[0], nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(floor)

    scene.world = bpy.data.worlds.new("sky")
    graph = Graph(scene.world.node_tree)
    # Blender centres the image on +X. We centre it on -Z, which is Blender's +Y.
    turned = graph.node("Mapping", {0: graph.node("TexCoord").outputs["Generated"], "Rotation": (0, 0, -math.pi / 2)})
    sky = graph.node("TexEnvironment", {0: turned.outputs[0]}, image=bpy.data.images.load(request["hdri"]))
    graph.feed(graph.tree.nodes["Background"].inputs["Color"], sky.outputs[0])

    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(request["fov"])
    lens.clip_start, lens.clip_end = request["floor_size"] / 1000, request["floor_size"] * 10
    scene.camera = bpy.data.objects.new("camera", lens)
    scene.collection.objects.link(scene.camera)


def configure_cycles(request: Request) -> None:
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = request["size"]
    render.resolution_percentage = 100
    render.use_persistent_data = True
    render.use_compositing = render.use_sequencer = False
    render.image_settings.media_type = "MULTI_LAYER_IMAGE"
    render.image_settings.use_exr_interleave = True  # all passes in one part
    render.image_settings.file_format = "OPEN_EXR_MULTILAYER"
    render.image_settings.exr_codec = "NONE"
    cycles.use_denoising = cycles.use_auto_tile = False
    cycles.use_light_tree = False  # it costs time, and gains nothing where the sky is the one light
    if request["defaults"]:
        return
    cycles.pixel_filter_type = "BOX"
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.transparent_max_bounces = 128
    # Cycles does not count the first hit as a bounce.
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(cycles, f"{kind}_bounces", request["bounces"] - 1)
