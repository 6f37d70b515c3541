# Godot's values as a scene file writes them.


## The components of a number, a vector, a matrix or an array of those, column by column.
static func numbers(value: Variant) -> Array:
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			return [value]
		TYPE_FLOAT:
			return [clampf(value, -1e9, 1e9) if not is_nan(value) else 0.0]
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return numbers([value.x, value.y])
		TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_BASIS:
			return numbers([value.x, value.y, value.z])
		TYPE_VECTOR4, TYPE_VECTOR4I, TYPE_QUATERNION, TYPE_PROJECTION:
			return numbers([value.x, value.y, value.z, value.w])
		TYPE_COLOR:
			return numbers([value.r, value.g, value.b, value.a])
		TYPE_PLANE:
			return numbers([value.normal, value.d])
		TYPE_RECT2, TYPE_RECT2I:
			return numbers([value.position, value.size])
		TYPE_TRANSFORM2D:
			return numbers([value.x, value.y])
		TYPE_TRANSFORM3D:
			return numbers(Projection(value))
	var all := []
	for item: Variant in value:
		all.append_array(numbers(item))
	return all


static func linear(color: Color) -> Dictionary:
	var parts := numbers(color.clamp(Color(0, 0, 0, 0), Color(1e9, 1e9, 1e9, 1)))
	return {"linear": parts}


static func srgb(color: Color, gain := 1.0) -> Dictionary:
	return linear(Color(color.srgb_to_linear() * gain, color.a))
