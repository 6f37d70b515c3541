"""Writes meshes as binary glTF."""

import json
import struct
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from modelling.images import write_image
from modelling.mesh import Array, Material, Part

Json = dict[str, Any]
COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


@dataclass
class Rig:
    """Joint 0 is the root. `rotations` holds a quaternion for each joint and time."""

    heads: Array
    parents: list[int]
    times: Array
    rotations: Array


class Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.binary = bytearray()
        self.extensions: set[str] = set()

    def add(self, kind: str, **fields: Any) -> int:
        self.lists[kind].append(fields)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes) -> int:
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data))
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values: Array, bounded: bool = False, **fields: Any) -> int:
        values = values.astype(np.float32) if values.dtype.kind == "f" else values
        values = values.reshape(len(values), -1)
        if bounded:
            fields.update(min=values.min(axis=0).tolist(), max=values.max(axis=0).tolist())
        fields.update(componentType=COMPONENT_TYPES[values.dtype.name], type=ELEMENT_TYPES[values.shape[1]])
        return self.add("accessors", bufferView=self.view(values.tobytes()), count=len(values), **fields)

    def texture(self, pixels: Array) -> Json:
        suffix, kind = ("png", "image/png") if pixels.shape[2] == 4 else ("jpg", "image/jpeg")
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"texture.{suffix}")
            write_image(file, pixels)
            image = self.add("images", bufferView=self.view(file.read_bytes()), mimeType=kind)
        return {"index": self.add("textures", source=image)}

    def material(self, material: Material) -> int:
        pbr: Json = {
            "baseColorFactor": [*material.color, 1],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        fields: Json = {"name": material.name, "pbrMetallicRoughness": pbr}
        if material.color_texture is not None:
            pbr["baseColorTexture"] = self.texture(material.color_texture)
            if material.color_texture.shape[2] == 4:
                fields.update(alphaMode="MASK", doubleSided=True)
        if material.roughness_texture is not None:
            pbr["metallicRoughnessTexture"] = self.texture(np.dstack([material.roughness_texture] * 3))
        if material.normal_texture is not None:
            fields["normalTexture"] = self.texture(material.normal_texture)
        if material.glass:
            fields["extensions"] = {
                "KHR_materials_transmission": {"transmissionFactor": 1},
                "KHR_materials_volume": {"thicknessFactor": 1},
            }
            self.extensions.update(fields["extensions"])
        return self.add("materials", **fields)

    def primitive(self, part: Part) -> Json:
        mesh, material = part
        attributes = {"POSITION": self.accessor(mesh.positions, bounded=True), "NORMAL": self.accessor(mesh.normals)}
        for name, values in mesh.extra.items():
            if name == "COLOR_0":
                opaque = np.column_stack([values, np.ones(len(values))])
                attributes[name] = self.accessor(np.rint(opaque * 255).astype(np.uint8), normalized=True)
            else:
                attributes[name] = self.accessor(values)
        indices = mesh.triangles.astype(np.uint16 if len(mesh.positions) < 65535 else np.uint32).ravel()
        return {"attributes": attributes, "indices": self.accessor(indices), "material": self.material(material)}

    def skin(self, rig: Rig) -> int:
        """Adds the joints as the first nodes, and their clip."""
        times = self.accessor(rig.times, bounded=True)
        samplers, channels = [], []
        for joint, parent in enumerate(rig.parents):
            self.add("nodes", translation=(rig.heads[joint] - (rig.heads[parent] if joint else 0)).tolist())
            if joint:
                self.lists["nodes"][parent].setdefault("children", []).append(joint)
            samplers.append({"input": times, "output": self.accessor(rig.rotations[joint])})
            channels.append({"sampler": joint, "target": {"node": joint, "path": "rotation"}})
        self.add("animations", name="walk", samplers=samplers, channels=channels)
        unbind = np.tile(np.eye(4), (len(rig.heads), 1, 1))
        unbind[:, 3, :3] = -rig.heads
        return self.add("skins", joints=list(range(len(rig.heads))), inverseBindMatrices=self.accessor(unbind))


def write_glb(path: Path, parts: Sequence[Part], rig: Rig | None = None) -> None:
    document = Document()
    skin = {"skin": document.skin(rig)} if rig else {}
    mesh = document.add("meshes", primitives=[document.primitive(part) for part in parts])
    node = document.add("nodes", name=path.stem, mesh=mesh, **skin)
    document.add("scenes", nodes=sorted({0, node}))
    document.add("buffers", byteLength=len(document.binary))
    root: Json = {"asset": {"version": "2.0", "generator": "hoarfrost"}, "scene": 0, **document.lists}
    if document.extensions:
        root["extensionsUsed"] = sorted(document.extensions)
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(document.binary)))
        file.write(struct.pack("<I4s", len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", len(document.binary), b"BIN\0"))
        file.write(document.binary)
    unfinished.replace(path)
