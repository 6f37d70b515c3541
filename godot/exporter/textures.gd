# Saves textures as image files.
extends RefCounted

const Folder := preload("folder.gd")
const Images := preload("images.gd")

const READABLE: Array[String] = ["png", "jpg", "jpeg", "webp", "tga", "bmp", "exr", "hdr"]
# With any other value, the imported pixels are not the file's.
const PLAIN_IMPORT := {
	"process/normal_map_invert_y": false,
	"process/premult_alpha": false,
	"process/hdr_as_srgb": false,
	"process/hdr_clamp_exposure": false,
	"process/channel_remap/red": 0,
	"process/channel_remap/green": 1,
	"process/channel_remap/blue": 2,
	"process/channel_remap/alpha": 3,
}

var folder: Folder
var known := {}


func _init(into: Folder) -> void:
	folder = into


## A path, or a map with the path and its slices. Null for one that cannot come along.
func value_of(texture: Texture, use: String) -> Variant:
	# In 3D, Godot draws all of an atlas.
	if texture is AtlasTexture and texture.atlas:
		return value_of(texture.atlas, use)
	var id := texture.get_instance_id()
	if id not in known:
		known[id] = save(texture, Folder.name_of(texture, use))
		if not texture.changed.is_connected(forget):
			texture.changed.connect(forget.bind(id))
	if known[id] == null:
		folder.leave_out("the %s in '%s' has no pixels without a window" % [texture.get_class(), use])
	return known[id]


func forget(id: int) -> void:
	known.erase(id)
	if instance_from_id(id) is ImageTexture:
		folder.leave_out("a script's changes to an ImageTexture")


func save(texture: Texture, stem: String) -> Variant:
	var source := texture.resource_path
	var settings := ConfigFile.new()
	if source.get_extension().to_lower() in READABLE and settings.load(source + ".import") == OK and is_plain(settings):
		var file := folder.save("textures", stem, source.get_extension().to_lower(), FileAccess.get_file_as_bytes(source))
		return file if texture is Texture2D else {"image": file, "slices": slices_in(settings)}
	var image := Images.image_of(texture)
	if image == null:
		return null
	var file := save_image(image, stem)
	return file if texture is Texture2D else {"image": file, "slices": [1, texture.depth]}


func save_image(image: Image, stem: String) -> String:
	if not Images.is_hdr(image):
		return folder.save("textures", stem, "png", image.save_png_to_buffer())
	image.convert(Image.FORMAT_RGBAF)
	return folder.save("textures", stem, "exr", image.save_exr_to_buffer())


static func is_plain(settings: ConfigFile) -> bool:
	return PLAIN_IMPORT.keys().all(func(key: String) -> bool: return settings.get_value("params", key, PLAIN_IMPORT[key]) == PLAIN_IMPORT[key])


static func slices_in(settings: ConfigFile) -> Array:
	if settings.has_section_key("params", "slices/arrangement"):
		return [[1, 6], [2, 3], [3, 2], [6, 1]][settings.get_value("params", "slices/arrangement")]
	return [settings.get_value("params", "slices/horizontal", 1), settings.get_value("params", "slices/vertical", 1)]
