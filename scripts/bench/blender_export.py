"""Runs inside Blender: writes the scene's meshes and materials as commands for ospray_driver.cpp."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
FACTORS = {
    "Alpha": "opacity",
    "Metallic": "metallic",
    "Roughness": "roughness",
    "Transmission Weight": "transmission",
    "Coat Weight": "coat",
}
# Blender's socket, OSPRay's parameter, the channels that glTF keeps it in, and how they are encoded.
MAPS = [
    ("Base Color", "baseColor", [0, 1, 2], "srgb"),
    ("Normal", "normal", [0, 1, 2], "rgb"),
    ("Roughness", "roughness", [1], "grey"),
    ("Metallic", "metallic", [2], "grey"),
    ("Alpha", "opacity", [3], "grey"),
]


def read(items: Any, field: str, width: int, kind: Any = np.float32) -> NDArray[Any]:
    values = np.empty((len(items), width), kind)
    items.foreach_get(field, values.ravel())
    return values


def image_behind(socket: Any) -> Any:
    for link in socket.links:
        if link.from_node.type == "TEX_IMAGE":
            return link.from_node.image
        for earlier in link.from_node.inputs:
            if image := image_behind(earlier):
                return image
    return None


class Exporter:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.commands: list[str] = []

    def data(self, command: str, values: NDArray[Any]) -> None:
        name = f"{len(self.commands)}.bin"
        values.tofile(self.folder / name)
        self.commands.append(f"{command} {name}")

    def material(self, material: Any) -> None:
        self.commands.append("material")
        nodes = material.node_tree.nodes if material else []
        inputs = next((node.inputs for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
        if inputs is None:
            return
        color = (1, 1, 1) if inputs["Base Color"].links else inputs["Base Color"].default_value[:3]
        self.commands.append(f"color {' '.join(map(str, color))}")
        for socket, name in FACTORS.items():
            self.commands.append(f"float {name} {1 if inputs[socket].links else inputs[socket].default_value}")
        for socket, name, channels, encoding in MAPS:
            if image := image_behind(inputs[socket]):
                pixels = np.empty(len(image.pixels), np.float32)
                image.pixels.foreach_get(pixels)
                texels = np.rint(pixels.reshape(-1, 4)[:, channels] * 255).astype(np.uint8)
                self.data(f"texture map_{name} {encoding} {image.size[0]} {image.size[1]}", texels)

    def object(self, source: Any) -> None:
        mesh = source.data
        mesh.calc_loop_triangles()
        # The glTF importer keeps the file's vertices, so all the corners at one vertex agree.
        vertex_of_corner = read(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
        corner = np.zeros(len(mesh.vertices), np.int32)
        corner[vertex_of_corner] = np.arange(len(vertex_of_corner))
        matrix = Y_UP @ np.array(source.matrix_world)[:3]
        normals = read(mesh.corner_normals, "vector", 3)[corner] @ np.linalg.inv(matrix[:, :3])
        attributes = {
            "position": read(mesh.vertices, "co", 3) @ matrix[:, :3].T + matrix[:, 3],
            "normal": normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20),
        }
        if mesh.uv_layers:
            attributes["texcoord"] = read(mesh.uv_layers[0].data, "uv", 2)[corner]
        if mesh.color_attributes:
            colors = mesh.color_attributes[0]
            attributes["color"] = read(colors.data, "color", 4)[corner if colors.domain == "CORNER" else slice(None)]
        triangles = read(mesh.loop_triangles, "vertices", 3, np.int32)
        slots = read(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0]
        for slot in np.unique(slots):
            self.material(mesh.materials[slot] if mesh.materials else None)
            used, indices = np.unique(triangles[slots == slot], return_inverse=True)
            self.data("mesh", indices.astype(np.uint32))
            for name, values in attributes.items():
                self.data(f"attribute vertex.{name} {values.shape[1]}", values[used].astype(np.float32))
            self.commands.append("end")


def export_meshes(folder: Path) -> None:
    exporter = Exporter(folder)
    for source in bpy.context.evaluated_depsgraph_get().objects:
        if source.type == "MESH":
            exporter.object(source)
    (folder / "model.txt").write_text("\n".join(exporter.commands) + "\n")
