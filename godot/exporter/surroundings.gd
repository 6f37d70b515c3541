# An Environment's sky, ambient light and background, as a scene's keys.
extends RefCounted

const Folder := preload("folder.gd")
const Images := preload("images.gd")
const Materials := preload("materials.gd")
const Skies := preload("skies.gd")
const Values := preload("values.gd")

var folder: Folder
var materials: Materials
var dome_shader := Shader.new()
var painted := {}
var mixed := {}


func _init(into: Folder, coats: Materials) -> void:
	folder = into
	materials = coats
	dome_shader.code = FileAccess.get_file_as_string(get_script().resource_path.get_base_dir().path_join("sky_dome.gdshader"))


## `environment`, and either `background` or `dome`, an object that is `reach` across. A colour that is yet to pass the
## view is marked as `lit`.
func keys_of(environment: Environment, suns: Array, reach: float) -> Dictionary:
	var shows_sky := environment.background_mode == Environment.BG_SKY
	var energy := environment.background_energy_multiplier
	var clear: Color = ProjectSettings.get_setting("rendering/environment/defaults/default_clear_color")
	var backdrop := Color.BLACK if shows_sky else environment.background_color if environment.background_mode == Environment.BG_COLOR else clear
	backdrop = Color(backdrop.srgb_to_linear() * energy, 1)
	var source := environment.ambient_light_source
	var lights_by_sky := source == Environment.AMBIENT_SOURCE_SKY or source == Environment.AMBIENT_SOURCE_BG and shows_sky
	var sky := panorama_of(environment.sky, suns) if shows_sky or lights_by_sky else {}
	var share := environment.ambient_light_sky_contribution if lights_by_sky and sky else 0.0
	var ambient := Color(environment.ambient_light_color.srgb_to_linear() * environment.ambient_light_energy, 1)
	if source == Environment.AMBIENT_SOURCE_DISABLED:
		ambient = Color.BLACK
	elif source == Environment.AMBIENT_SOURCE_BG and not shows_sky:
		ambient = backdrop
	if environment.sky_rotation.x != 0 or environment.sky_rotation.z != 0:
		folder.note("the sky's tilt is ignored")

	var keys := {"environment": {"color": Values.linear(ambient)}, "background": {"lit": Values.numbers(backdrop).slice(0, 3)}}
	if share > 0:
		var image: String = sky.file if share == 1 else with_ambient(sky, energy * sky.energy, ambient, share)
		var intensity: float = energy * sky.energy if share == 1 else 1.0
		keys.environment = {"image": image, "intensity": intensity, "rotation": 180 + rad_to_deg(environment.sky_rotation.y)}
	if shows_sky and sky and share == 1:
		keys.background = "environment"
	elif shows_sky and sky:
		var uniforms := {"panorama": sky.file, "energy": energy * sky.energy, "turn": environment.sky_rotation.y}
		var material := {"name": "sky", "shader": materials.shaders.source_of(dome_shader, "sky").file, "uniforms": uniforms}
		keys.dome = {"shape": "box", "size": reach, "shadows": false, "material": material}
	return keys


# Its `file`, its `energy`, and the texture or image that it came from. Empty if there is none.
func panorama_of(sky: Sky, suns: Array) -> Dictionary:
	var material := sky.sky_material if sky else null
	if material is PanoramaSkyMaterial:
		var file: Variant = materials.textures.value_of(material.panorama, "sky") if material.panorama else null
		return {"file": file, "energy": material.energy_multiplier, "source": material.panorama} if file else {}
	if material == null:
		return {}
	var stored := material.get_property_list().filter(func(property: Dictionary) -> bool: return property.usage & PROPERTY_USAGE_STORAGE)
	var state := stored.map(func(property: Dictionary) -> Variant: return material.get(property.name))
	state.append_array(suns.map(func(sun: Light3D) -> Array: return [sun.global_basis.z.snappedf(0.02), sun.light_color, sun.light_energy]))
	if material not in painted:
		var image := Skies.painted(material, suns)
		painted[material] = [state, {"file": materials.textures.save_image(image, "sky"), "energy": 1.0, "source": image} if image else {}]
	if not painted[material][1]:
		folder.leave_out("a sky that a shader draws; give it a PanoramaSkyMaterial")
	elif painted[material][0] != state:
		folder.note("the sky stays as it is in the first frame")
	if material.get("sky_cover") or material.get("night_sky"):
		folder.note("the texture over the sky is ignored")
	return painted[material][1]


# A small panorama of the light where the sky gives only a share of it.
func with_ambient(sky: Dictionary, energy: float, ambient: Color, share: float) -> String:
	if sky.file not in mixed:
		var image: Image = sky.source.duplicate() if sky.source is Image else Images.image_of(sky.source)
		var is_linear := Images.is_hdr(image)
		image.convert(Image.FORMAT_RGBF)
		image.resize(256, 128, Image.INTERPOLATE_TRILINEAR)
		for y in image.get_height():
			for x in image.get_width():
				var color := image.get_pixel(x, y)
				image.set_pixel(x, y, ambient.lerp((color if is_linear else color.srgb_to_linear()) * energy, share))
		mixed[sky.file] = materials.textures.save_image(image, "ambient")
	return mixed[sky.file]
