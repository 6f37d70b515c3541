"""Runs inside Blender: `blender -b -P blender_main.py -- REQUEST.json`. The answer goes beside the request."""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench.blender_export import Y_UP, export_meshes
from bench.blender_scene import Request, add_effect, add_stage, configure_cycles, from_y_up


def import_model(request: Request) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = request["fps"]
    if not request["animated"]:  # the importer has no option for it, and would leave the model in its first clip's pose
        importer = importlib.import_module("io_scene_gltf2.blender.imp.scene")
        importer.BlenderScene.create_animations = staticmethod(lambda gltf: None)
    # The shape that it draws bones with is a mesh, and would count as part of the model.
    bpy.ops.import_scene.gltf(filepath=request["model"], disable_bone_shape=True)
    for item in list(bpy.data.objects):
        if item.type in ("LIGHT", "CAMERA"):
            bpy.data.objects.remove(item)


def prepare(request: Request) -> Any:
    """Saves the model in the forms that the peers load fastest, and answers with its bounds."""
    import_model(request)
    folder = Path(request["folder"])
    meshes = [item for item in bpy.context.evaluated_depsgraph_get().objects if item.type == "MESH"]
    corners = np.array([item.matrix_world @ Vector(corner) for item in meshes for corner in item.bound_box]) @ Y_UP.T
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "model.blend"), compress=False)
    export_meshes(folder)
    return [corners.min(axis=0).tolist(), corners.max(axis=0).tolist()]


def write_fbx(request: Request) -> Any:
    import_model(request)
    bpy.ops.export_scene.fbx(filepath=request["file"])


def render(request: Request) -> Any:
    """Answers with the seconds that each frame took."""
    if request["model"].endswith(".blend"):
        bpy.ops.wm.open_mainfile(filepath=request["model"])
    else:
        import_model(request)
    controls = add_effect(request)
    add_stage(request)
    configure_cycles(request)
    scene = bpy.context.scene
    seconds = []
    for frame in request["frames"]:
        scene.cycles.samples = frame["samples"]
        scene.cycles.seed = frame["seed"]
        scene.cycles.use_adaptive_sampling = frame["threshold"] > 0
        scene.cycles.adaptive_threshold = frame["threshold"]
        scene.cycles.adaptive_min_samples = frame["samples"] // 8
        if bpy.context.view_layer.cycles.denoising_store_passes != frame["denoise"]:
            bpy.context.view_layer.cycles.denoising_store_passes = frame["denoise"]
        scene.render.filepath = frame["file"]
        start = time.perf_counter()
        for control in controls:
            if abs(control.default_value - frame["control"]) > 1e-5:  # any assignment recompiles the shader
                control.default_value = frame["control"]
        eye = from_y_up(frame["eye"])
        scene.camera.location = eye
        scene.camera.rotation_euler = (from_y_up(request["centre"]) - eye).to_track_quat("-Z", "Y").to_euler()
        scene.frame_set(frame["frame"] - 1)
        bpy.ops.render.render(write_still=True)
        seconds.append(time.perf_counter() - start)
    return seconds


def main() -> None:
    file = Path(sys.argv[-1])
    request = json.loads(file.read_text())
    task = {"prepare": prepare, "render": render, "write_fbx": write_fbx}[request["task"]]
    file.with_name("answer.json").write_text(json.dumps(task(request)))


if __name__ == "__main__":
    main()
