# Without a window, Godot forgets the values that scripts give straight to its renderer. In the copy of the project,
# those calls come here instead.
extends RefCounted

const StandIns := preload("stand_ins.gd")

var globals := {}


class Instances:
	var multimesh: MultiMesh

	func set_instance_transform(index: int, transform: Transform3D) -> void:
		StandIns.changes(multimesh, &"transforms")[index] = transform

	func set_instance_color(index: int, color: Color) -> void:
		StandIns.changes(multimesh, &"colors")[index] = color

	func get_instance_transform(index: int) -> Transform3D:
		return StandIns.transforms_of(multimesh, index, index + 1)[0]


## What takes a call that was meant for `receiver`.
func to(receiver: Variant) -> Variant:
	if receiver is not MultiMesh:
		return self if is_same(receiver, RenderingServer) else receiver
	var instances := Instances.new()
	instances.multimesh = receiver
	return instances


func global_shader_parameter_set(uniform: StringName, value: Variant) -> void:
	globals[uniform] = value


static func changes(multimesh: MultiMesh, kind: StringName) -> Dictionary:
	if not multimesh.has_meta(kind):
		multimesh.set_meta(kind, {})
	return multimesh.get_meta(kind)


static func stride_of(multimesh: MultiMesh) -> int:
	return 12 + 4 * (int(multimesh.use_colors) + int(multimesh.use_custom_data))


## What a script has set, or else what was saved. Each of the buffer's rows ends with a part of the origin.
static func transforms_of(multimesh: MultiMesh, first: int, end: int) -> Array[Transform3D]:
	var given := changes(multimesh, &"transforms")
	var buffer := multimesh.buffer
	var all: Array[Transform3D] = []
	for index in range(first, end):
		var at := index * stride_of(multimesh)
		var columns := [Vector3.ZERO, Vector3.ZERO, Vector3.ZERO, Vector3.ZERO]
		for column in 4 if at + 12 <= buffer.size() else 0:
			columns[column] = Vector3(buffer[at + column], buffer[at + 4 + column], buffer[at + 8 + column])
		all.append(given.get(index, Transform3D(columns[0], columns[1], columns[2], columns[3])))
	return all


static func colors_of(multimesh: MultiMesh, count: int) -> Array[Color]:
	var given := changes(multimesh, &"colors")
	var buffer := multimesh.buffer
	var all: Array[Color] = []
	for index in count:
		var at := index * stride_of(multimesh) + 12
		var is_saved := multimesh.use_colors and at + 4 <= buffer.size()
		all.append(given.get(index, Color(buffer[at], buffer[at + 1], buffer[at + 2], buffer[at + 3]) if is_saved else Color.WHITE))
	return all
