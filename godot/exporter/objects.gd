# Walks the tree, and describes what it draws.
extends RefCounted

const Folder := preload("folder.gd")
const Materials := preload("materials.gd")
const Models := preload("models.gd")
const StandIns := preload("stand_ins.gd")
const Values := preload("values.gd")

const LEFT_OUT := {
	"GPUParticles3D": "particles",
	"CPUParticles3D": "particles",
	"FogVolume": "fog",
	"Decal": "a decal",
	"SpriteBase3D": "a sprite",
	"Label3D": "a label; a TextMesh would come along",
	"SoftBody3D": "a soft body",
}

## These two are found on the way.
var lamps: Array[Light3D] = []
var players: Array[AnimationPlayer] = []

var folder: Folder
var materials: Materials
var models: Models
var records := {}
var placements := {}
var rotations := {}
var frame: int
var camera: Camera3D


func _init(into: Folder, coats: Materials, fps: float) -> void:
	folder = into
	materials = coats
	models = Models.new(folder, fps)


func on_node_added(node: Node) -> void:
	if node is Skeleton3D:
		models.watch(node)


## By an id that lasts while the node keeps its parent: a group for each node that leads to something drawn, and an
## object within it for each mesh.
func records_of(root: Viewport, number: int) -> Dictionary:
	records = {}
	lamps = []
	players = []
	frame = number
	camera = root.get_camera_3d()
	for child in root.get_children():
		visit(child, "", true)
	folder.subject = null
	return records


# Returns whether it added a record within `parent`. Of 2D nodes, only the topmost are reported.
func visit(node: Node, parent: String, reports_2d: bool) -> bool:
	folder.subject = node
	if node is AnimationPlayer:
		players.append(node)
	if node is Viewport and (node.own_world_3d or node.disable_3d):
		return false
	if node is CanvasItem and node.is_visible_in_tree() and node.get_viewport() == node.get_tree().root and reports_2d:
		folder.leave_out("2D")
		reports_2d = false
	var is_shown: bool = node is Node3D and node.is_visible_in_tree() and node.transform.is_finite()
	var own_parent := parent if is_shown and not node.top_level else ""
	var id := "%d<%d" % [node.get_instance_id(), own_parent.hash()] if is_shown else ""
	var is_needed := is_shown and add_drawn(node, id)
	for child in node.get_children():
		is_needed = visit(child, id, reports_2d) or is_needed
	if not is_needed or not is_shown:
		return false
	folder.subject = node
	records[id] = {"kind": "group", "name": node.name, "parent": own_parent, "keys": placement_of(node)}
	return own_parent != ""


func placement_of(node: Node3D) -> Dictionary:
	var id := node.get_instance_id()
	var state := [node.transform, node.rotation]
	if id not in placements or placements[id][0] != state:
		placements[id] = [state, new_placement(node)]
	return placements[id][1]


func new_placement(node: Node3D) -> Dictionary:
	var angles := Basis.from_euler(node.rotation, node.rotation_order).get_euler() if node.rotation_order != EULER_ORDER_YXZ else node.rotation
	var rebuilt := Basis.from_euler(angles) * Basis.from_scale(node.scale)
	if (rebuilt.x - node.basis.x).length() + (rebuilt.y - node.basis.y).length() + (rebuilt.z - node.basis.z).length() > 0.01 * node.scale.length():
		folder.note("its shear is ignored")
	var id := node.get_instance_id()
	rotations[id] = nearest_angles(angles, rotations.get(id, angles)) if angles.is_finite() else Vector3.ZERO
	return {"position": Values.numbers(node.position), "rotation": Values.numbers(rotations[id] * 180 / PI), "scale": Values.numbers(node.scale)}


# Of the angles that give one turn, those that go on from the frame before.
static func nearest_angles(angles: Vector3, before: Vector3) -> Vector3:
	var near := func(option: Vector3) -> Vector3: return option + ((before - option) / TAU).round() * TAU
	var direct: Vector3 = near.call(angles)
	var over_the_pole: Vector3 = near.call(Vector3(PI - angles.x, angles.y + PI, angles.z + PI))
	return direct if direct.distance_to(before) <= over_the_pole.distance_to(before) else over_the_pole


func add_drawn(node: Node3D, id: String) -> bool:
	if node is VisualInstance3D and camera and node.layers & camera.cull_mask == 0:
		return false
	if node is Light3D:
		lamps.append(node)
	for kind: String in LEFT_OUT if node.get_class() != "MeshInstance3D" else {}:
		if node.is_class(kind):
			if node.get("emitting") != false:
				folder.leave_out(LEFT_OUT[kind])
			return false
	var geometry := node as GeometryInstance3D
	if geometry and not is_seen(geometry):
		return false
	var slots: Array[Material] = []
	var parts := parts_of(node, slots)
	var keys := model_keys(node, parts) if parts else {}
	if not keys.get("mesh"):
		return false
	if slots.size() == 1 and not materials.color_use(slots[0]).tints:
		keys.material = materials.coat(slots[0], geometry, false)
	else:
		keys.materials = {}
		for slot in slots.size():
			keys.materials[Models.slot_name(slot)] = materials.coat(slots[slot], geometry, false)
	if geometry:
		add_instance_keys(geometry, keys)
	records[id + "/mesh"] = {"kind": "object", "name": node.name, "node": Folder.path_of(node), "parent": id, "keys": keys}
	return true


func is_seen(node: GeometryInstance3D) -> bool:
	if node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY or node.transparency >= 1:
		return false
	var distance := camera.global_position.distance_to(node.global_transform * node.get_aabb().get_center()) if camera else 0.0
	return distance >= node.visibility_range_begin and (node.visibility_range_end == 0 or distance < node.visibility_range_end)


func add_instance_keys(node: GeometryInstance3D, keys: Dictionary) -> void:
	if node.material_overlay:
		keys.merge(materials.coat(node.material_overlay, node, true))
	if node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_OFF:
		keys.shadows = false
	if node.transparency > 0:
		folder.note("its 'transparency' is ignored")


func model_keys(node: Node3D, parts: Array[Models.Part]) -> Dictionary:
	if node is MeshInstance3D:
		var skeleton := node.get_node_or_null(node.skeleton) as Skeleton3D if node.get_skin_reference() else null
		var has_bones: bool = skeleton != null and node.mesh is ArrayMesh and node.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_BONES != 0
		if has_bones or node.get_blend_shape_count() > 0:
			return {"mesh": models.posed(parts[0], node, skeleton if has_bones else null, frame), "animation": {"loop": false}}
	return {"mesh": models.rigid(parts, Folder.name_of(parts[0].mesh, node.name) if parts.size() == 1 else str(node.name))}


# Adds the materials that they use to `slots`.
func parts_of(node: Node3D, slots: Array[Material]) -> Array[Models.Part]:
	var parts := {}
	for piece: Array in pieces_of(node):
		var mesh: Mesh = piece[0]
		if mesh == null or mesh.get_surface_count() == 0 or piece[1].basis.determinant() == 0:
			continue
		var id := [mesh, piece[2]]
		if id not in parts:
			parts[id] = Models.Part.new()
			parts[id].mesh = mesh
			parts[id].tint = piece[2]
			for surface in mesh.get_surface_count():
				parts[id].surfaces.append(surface_use(node, mesh, surface, slots))
		parts[id].places.append(piece[1])
	return Array(parts.values(), TYPE_OBJECT, &"RefCounted", Models.Part)


func surface_use(node: Node3D, mesh: Mesh, surface: int, slots: Array[Material]) -> Dictionary:
	var material: Material = node.get_active_material(surface) if node is MeshInstance3D else node.get("material_override")
	if material == null:
		material = mesh.surface_get_material(surface)
	if material not in slots:
		slots.append(material)
	return materials.color_use(material).merged({"slot": slots.find(material)})


# Each is a mesh, its place and its tint.
func pieces_of(node: Node3D) -> Array:
	if node is MeshInstance3D:
		return [[node.mesh, Transform3D(), Color.WHITE]]
	if node is MultiMeshInstance3D and node.multimesh:
		return instances_of(node.multimesh)
	# These two list a place and then its mesh.
	var listed: Array = node.get_meshes() if node is GridMap or node is CSGShape3D and node.is_root_shape() else []
	return range(0, listed.size(), 2).map(func(at: int) -> Array: return [listed[at + 1], listed[at], Color.WHITE])


func instances_of(multimesh: MultiMesh) -> Array:
	var count := multimesh.visible_instance_count if multimesh.visible_instance_count >= 0 else multimesh.instance_count
	if count > 0 and multimesh.buffer.is_empty() and StandIns.changes(multimesh, &"transforms").is_empty():
		folder.leave_out("a MultiMesh whose instances Godot does not keep without a window; set its 'buffer'")
	if multimesh.use_custom_data:
		folder.note("its instances' custom data are ignored")
	var places := StandIns.transforms_of(multimesh, 0, count)
	var tints := StandIns.colors_of(multimesh, count)
	return range(count).map(func(index: int) -> Array: return [multimesh.mesh, places[index], tints[index]])
