# Makes a noise texture from its properties, outside any project, and saves its pixels as RGBA bytes after its width and
# height. Its arguments are the JSON file to read and the file to write.
extends SceneTree

const Images := preload("images.gd")
const CLASSES: Array[String] = ["NoiseTexture2D", "NoiseTexture3D", "FastNoiseLite", "Gradient"]


func _initialize() -> void:
	var files := OS.get_cmdline_user_args()
	var image := Images.image_of(made_from(JSON.parse_string(FileAccess.get_file_as_string(files[0]))))
	if image:
		image.convert(Image.FORMAT_RGBA8)
		var size := PackedInt32Array([image.get_width(), image.get_height()])
		FileAccess.open(files[1], FileAccess.WRITE).store_buffer(size.to_byte_array() + image.get_data())
	quit()


# Only numbers and these classes get in, so no script can.
func made_from(description: Dictionary) -> Resource:
	if description["class"] not in CLASSES:
		return null
	var resource: Resource = ClassDB.instantiate(description["class"])
	for property: String in description.properties:
		var given: Variant = description.properties[property]
		resource.set(property, made_from(given) if given is Dictionary else converted(given, typeof(resource.get(property))))
	return resource


func converted(numbers: Array, type: int) -> Variant:
	match type:
		TYPE_VECTOR3:
			return Vector3(numbers[0], numbers[1], numbers[2])
		TYPE_PACKED_FLOAT32_ARRAY:
			return PackedFloat32Array(numbers)
		TYPE_PACKED_COLOR_ARRAY:
			return PackedColorArray(range(0, numbers.size() - 3, 4).map(func(at: int) -> Color:
				return Color(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3])))
	return type_convert(numbers[0], type) if numbers else null
