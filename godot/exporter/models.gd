# Saves meshes as glTF files, with their skins and blend shapes as they move.
extends RefCounted

const Folder := preload("folder.gd")
const Values := preload("values.gd")

const CLIP := "shot"

var folder: Folder
var fps: float
var digests := {}
var files := {}
var deforming := {}
var poses := {}


## A mesh, with how each of its surfaces is to be saved: its material's `slot`, and Materials.color_use.
class Part:
	var mesh: Mesh
	var surfaces: Array[Dictionary] = []
	var tint := Color.WHITE
	var places: Array[Transform3D] = []


## A skinned or morphed mesh, and its samples by frame.
class Deforming:
	var file: String
	var mesh: ArrayMesh
	var skin: Skin
	var skeleton: Skeleton3D
	var poses := {}
	var weights := {}


func _init(into: Folder, frames_a_second: float) -> void:
	folder = into
	fps = frames_a_second


static func slot_name(slot: int) -> String:
	return "surface_%d" % slot


## Equal for equal meshes. It is worked out again only after a change.
func digest_of(mesh: Mesh) -> String:
	var id := mesh.get_instance_id()
	if id not in digests:
		var content := range(mesh.get_surface_count()).map(mesh.surface_get_arrays)
		digests[id] = Folder.digest(var_to_bytes(content))
		if not mesh.changed.is_connected(forget):
			mesh.changed.connect(forget.bind(id))
	return digests[id]


func forget(id: int) -> void:
	digests.erase(id)


func identity_of(parts: Array[Part]) -> Array:
	return parts.map(func(part: Part) -> Array: return [digest_of(part.mesh), part.surfaces, part.tint, part.places])


## The file, or "" if there are no triangles.
func rigid(parts: Array[Part], stem: String) -> String:
	var identity := identity_of(parts)
	if identity not in files:
		var state := GLTFState.new()
		var nodes: Array[GLTFNode] = []
		var meshes: Array[GLTFMesh] = []
		for part in parts:
			var mesh := GLTFMesh.new()
			mesh.mesh = ImporterMesh.new()
			var triangles := cleaned(part, false, false)
			for surface in triangles.get_surface_count():
				mesh.mesh.add_surface(Mesh.PRIMITIVE_TRIANGLES, triangles.surface_get_arrays(surface), [], {}, triangles.surface_get_material(surface))
			if mesh.mesh.get_surface_count() == 0:
				continue
			for place in part.places:
				nodes.append(GLTFNode.new())
				nodes[-1].resource_name = "part_%d" % nodes.size()
				nodes[-1].mesh = meshes.size()
				nodes[-1].xform = place
			meshes.append(mesh)
		state.meshes = meshes
		state.nodes = nodes
		state.root_nodes = range(nodes.size())
		files[identity] = folder.new_file("models", stem, "glb") if nodes else ""
		if nodes:
			write(GLTFDocument.new(), state, files[identity])
	return files[identity]


## Adds this frame's pose. The file is written at the end.
func posed(part: Part, node: MeshInstance3D, skeleton: Skeleton3D, frame: int) -> String:
	var identity := [node.get_instance_id(), skeleton.get_instance_id() if skeleton else 0] + identity_of([part])
	if identity not in deforming:
		var added := Deforming.new()
		added.mesh = cleaned(part, skeleton != null, true)
		added.file = folder.new_file("models", node.name, "glb") if added.mesh.get_surface_count() else ""
		if skeleton:
			added.skeleton = bare_copy(skeleton)
			added.skin = node.skin if node.skin else skeleton.create_skin_from_rest_transforms()
		deforming[identity] = added
	var model: Deforming = deforming[identity]
	model.weights[frame] = range(model.mesh.get_blend_shape_count()).map(node.get_blend_shape_value)
	model.poses[frame] = pose_of(skeleton) if skeleton else []
	return model.file


## What modifiers such as IK do to the bones can be read only while the skeleton signals that it is updated.
func watch(skeleton: Skeleton3D) -> void:
	var id := skeleton.get_instance_id()
	skeleton.skeleton_updated.connect(func() -> void: poses[id] = current_pose(skeleton))


func pose_of(skeleton: Skeleton3D) -> Array:
	var id := skeleton.get_instance_id()
	return poses[id] if id in poses else current_pose(skeleton)


static func current_pose(skeleton: Skeleton3D) -> Array:
	return range(skeleton.get_bone_count()).map(func(bone: int) -> Array:
		return [skeleton.get_bone_pose_position(bone), skeleton.get_bone_pose_rotation(bone).normalized(), skeleton.get_bone_pose_scale(bone)])


static func bare_copy(skeleton: Skeleton3D) -> Skeleton3D:
	var copy := Skeleton3D.new()
	copy.name = "skeleton"
	for bone in skeleton.get_bone_count():
		copy.add_bone(skeleton.get_bone_name(bone))
		copy.set_bone_rest(bone, skeleton.get_bone_rest(bone))
	for bone in skeleton.get_bone_count():
		copy.set_bone_parent(bone, skeleton.get_bone_parent(bone))
	copy.reset_bone_poses()
	return copy


func save_deforming() -> void:
	for model: Deforming in deforming.values():
		var scene := Node3D.new()
		scene.name = "model"
		var mesh := MeshInstance3D.new()
		mesh.name = "mesh"
		mesh.mesh = model.mesh
		if model.skeleton:
			scene.add_child(model.skeleton)
			mesh.skin = model.skin
			mesh.skeleton = ^".."
		(model.skeleton if model.skeleton else scene).add_child(mesh)
		var player := AnimationPlayer.new()
		player.add_animation_library("", AnimationLibrary.new())
		player.get_animation_library("").add_animation(CLIP, clip_of(model, str(scene.get_path_to(mesh))))
		scene.add_child(player)
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		state.bake_fps = fps
		if model.file:
			document.append_from_scene(scene, state)
			write(document, state, model.file)
		scene.free()


func clip_of(model: Deforming, mesh_path: String) -> Animation:
	var clip := Animation.new()
	var frames := model.poses.keys()
	clip.length = maxf((frames[-1] - 1) / fps, 0.001)
	var add_track := func(type: Animation.TrackType, target: String, value_at: Callable) -> void:
		var track := clip.add_track(type)
		clip.track_set_path(track, target)
		var values := frames.map(value_at)
		for i in frames.size() if values.count(values[0]) < values.size() else 1:
			clip.track_insert_key(track, (frames[i] - 1) / fps, values[i])
	for bone in model.skeleton.get_bone_count() if model.skeleton else 0:
		for part in 3:
			var type: Animation.TrackType = [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D, Animation.TYPE_SCALE_3D][part]
			add_track.call(type, "skeleton:" + model.skeleton.get_bone_name(bone), func(frame: int) -> Variant: return model.poses[frame][bone][part])
	for shape in model.mesh.get_blend_shape_count():
		add_track.call(Animation.TYPE_BLEND_SHAPE, "%s:%s" % [mesh_path, model.mesh.get_blend_shape_name(shape)], func(frame: int) -> float: return model.weights[frame][shape])
	return clip


func write(document: GLTFDocument, state: GLTFState, file: String) -> void:
	if document.write_to_filesystem(state, folder.path.path_join(file)) != OK:
		folder.send({"error": "Godot cannot write %s" % file})
	folder.send({})


# Its triangles, with no material but a name.
func cleaned(part: Part, keeps_bones: bool, keeps_shapes: bool) -> ArrayMesh:
	var copy := ArrayMesh.new()
	var shapes: int = part.mesh.get_blend_shape_count() if keeps_shapes and part.mesh is ArrayMesh else 0
	for shape in shapes:
		copy.blend_shape_mode = part.mesh.blend_shape_mode
		copy.add_blend_shape("shape_%d" % shape)
	for surface in part.surfaces.size():
		var arrays := part.mesh.surface_get_arrays(surface)
		var primitive: int = RenderingServer.mesh_get_surface(part.mesh.get_rid(), surface).get("primitive", Mesh.PRIMITIVE_TRIANGLES)
		if primitive < Mesh.PRIMITIVE_TRIANGLES:
			folder.leave_out("points and lines")
		if primitive < Mesh.PRIMITIVE_TRIANGLES or arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
			continue
		var count: int = arrays[Mesh.ARRAY_VERTEX].size()
		if primitive == Mesh.PRIMITIVE_TRIANGLE_STRIP:
			arrays[Mesh.ARRAY_INDEX] = unstripped(arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else PackedInt32Array(range(count)))
		for unused in range(Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_BONES if keeps_bones else Mesh.ARRAY_INDEX):
			arrays[unused] = null
		arrays[Mesh.ARRAY_COLOR] = colors_for(arrays[Mesh.ARRAY_COLOR], count, part.surfaces[surface], part.tint)
		var has_eight: bool = arrays[Mesh.ARRAY_BONES] != null and arrays[Mesh.ARRAY_BONES].size() == 8 * count
		copy.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, part.mesh.surface_get_blend_shape_arrays(surface) if shapes else [],
				{}, Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS if has_eight else 0)
		copy.surface_set_material(copy.get_surface_count() - 1, placeholder(part.surfaces[surface].slot))
	return copy


func placeholder(slot: int) -> Material:
	if slot not in files:
		files[slot] = StandardMaterial3D.new()
		files[slot].resource_name = slot_name(slot)
	return files[slot]


static func unstripped(strip: PackedInt32Array) -> PackedInt32Array:
	var corners := PackedInt32Array()
	for i in strip.size() - 2:
		corners.append_array([strip[i + i % 2], strip[i + 1 - i % 2], strip[i + 2]])
	return corners


static func colors_for(stored: Variant, count: int, use: Dictionary, tint: Color) -> Variant:
	if not use.keeps or tint == Color.WHITE and (stored == null or not use.decodes):
		return stored if use.keeps else null
	var colors := PackedColorArray()
	for i in count:
		var color: Color = tint * (stored[i] if stored else Color.WHITE)
		colors.append(color.srgb_to_linear() if use.decodes else color)
	return colors
