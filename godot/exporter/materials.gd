# A Godot material as a scene's `material` or `layers`.
extends RefCounted

const Folder := preload("folder.gd")
const Shaders := preload("shaders.gd")
const Textures := preload("textures.gd")
const Values := preload("values.gd")

const MOST_PASSES := 64
# What hoarfrost reads of a standard material, as it does from a .tres file.
const PROPERTIES: Array[String] = [
	"albedo_color", "albedo_texture", "transparency", "alpha_scissor_threshold", "cull_mode", "metallic",
	"metallic_specular", "metallic_texture", "metallic_texture_channel", "roughness", "roughness_texture",
	"roughness_texture_channel", "emission_enabled", "emission", "emission_texture", "emission_operator",
	"emission_energy_multiplier", "normal_enabled", "normal_texture", "normal_scale", "clearcoat_enabled", "clearcoat",
	"clearcoat_roughness", "uv1_scale", "uv1_offset", "uv1_triplanar", "uv1_world_triplanar", "uv1_triplanar_sharpness",
	"texture_filter", "texture_repeat", "orm_texture",
]
# The switches that standard.gdshader follows, and its names for them.
const FEATURES := {
	"transparency": "SEE_THROUGH",
	"emission_enabled": "GLOWING",
	"normal_enabled": "BUMPY",
	"rim_enabled": "RIMMED",
	"backlight_enabled": "BACKLIT",
	"clearcoat_enabled": "VARNISHED",
	"grow": "GROWN",
	"billboard_mode": "BILLBOARD",
}
const IGNORED: Array[String] = [
	"refraction_enabled", "heightmap_enabled", "detail_enabled", "anisotropy_enabled", "proximity_fade_enabled",
	"distance_fade_mode", "fixed_size", "no_depth_test", "emission_on_uv2",
]

var folder: Folder
var textures: Textures
var shaders: Shaders
var standard_code := FileAccess.get_file_as_string(get_script().resource_path.get_base_dir().path_join("standard.gdshader"))
var standard_shaders := {}
var names := {}
# Coats, passes and uses of colour, as far as they have been worked out in this frame.
var this_frame := {}
## What Godot draws where there is none.
var plain := StandardMaterial3D.new()


func _init(into: Folder) -> void:
	folder = into
	textures = Textures.new(folder)
	shaders = Shaders.new(folder, textures)
	plain.resource_name = "default"
	plain.albedo_color = Color(0.6, 0.6, 0.6).linear_to_srgb()
	plain.roughness = 0.8
	plain.metallic = 0.2


func start_frame() -> void:
	this_frame.clear()


## The first pass's keys, with the others as its `layers`. With `is_layer`, they all are.
func coat(material: Material, node: GeometryInstance3D, is_layer: bool) -> Dictionary:
	if [material, is_layer] in this_frame:
		return this_frame[[material, is_layer]]
	if material not in names:
		names[material] = Folder.name_of(material if material else plain, node.name if node else "material")
	var name: String = names[material]
	var passes: Array[Dictionary] = []
	var is_shared := true
	var each := material
	for count in MOST_PASSES:
		var keys := pass_keys(each, node, is_layer or count > 0, name) if is_drawn(each) else {}
		if keys or count == 0 and not is_layer:
			passes.append(keys if keys else pass_keys(plain, null, false, name))
		is_shared = is_shared and not reads_the_node(each, name)
		each = each.next_pass if each else null
		if each == null:
			break
	var whole := {} if is_layer else {"name": name}.merged(passes.pop_front())
	if passes:
		whole.layers = passes
	if is_shared:
		this_frame[[material, is_layer]] = whole
	return whole


func reads_the_node(material: Material, name: String) -> bool:
	return material is ShaderMaterial and is_drawn(material) and shaders.reads_the_node(material.shader, name)


static func is_drawn(material: Material) -> bool:
	return material is BaseMaterial3D or material is ShaderMaterial and material.shader != null


## Whether the mesh's colours are to be kept, and are in sRGB, for a material's own keys.
func color_use(material: Material) -> Dictionary:
	if material not in this_frame:
		var has_own_keys := material is BaseMaterial3D and not needs_shader(material)
		var tints: bool = has_own_keys and material.vertex_color_use_as_albedo
		this_frame[material] = {"keeps": tints or material != null and not has_own_keys, "decodes": tints and material.vertex_color_is_srgb, "tints": tints}
	return this_frame[material]


func pass_keys(material: Material, node: GeometryInstance3D, is_layer: bool, name: String) -> Dictionary:
	var id := [material, is_layer, node if reads_the_node(material, name) else null]
	if id not in this_frame:
		if reads_stencil(material) and not material.grow:
			folder.leave_out("a pass that reads the stencil")
			this_frame[id] = {}
		elif material is ShaderMaterial:
			this_frame[id] = shaders.keys_of(material.shader, name, material.get_shader_parameter, node)
		elif is_layer or needs_shader(material):
			this_frame[id] = shaders.keys_of(shader_for(material), "standard", material.get, null)
		else:
			this_frame[id] = {"standard": properties_of(material)}
		for property in IGNORED:
			if material.get(property):
				folder.note("its material's '%s' is ignored" % property.trim_suffix("_enabled"))
		if material.get("diffuse_mode") == BaseMaterial3D.DIFFUSE_TOON or material.get("specular_mode") == BaseMaterial3D.SPECULAR_TOON:
			folder.note("its material's toon shading is ignored")
	return this_frame[id]


# Godot has stencils from 4.5 on.
static func reads_stencil(material: Material) -> bool:
	return material.get("stencil_mode") and material.stencil_flags & 1


static func needs_shader(material: BaseMaterial3D) -> bool:
	var is_unshaded := material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
	var adds_two_glows := (material.emission_enabled and material.emission_texture != null
			and material.emission_operator == BaseMaterial3D.EMISSION_OP_ADD and Color(material.emission, 1) != Color.BLACK)
	var has_other_lobes := material.rim_enabled or material.backlight_enabled or adds_two_glows
	return (is_unshaded or material.grow or material.billboard_mode != BaseMaterial3D.BILLBOARD_DISABLED
			or material.blend_mode != BaseMaterial3D.BLEND_MODE_MIX or material.cull_mode == BaseMaterial3D.CULL_FRONT
			or has_other_lobes and not material.uv1_triplanar)


func properties_of(material: BaseMaterial3D) -> Dictionary:
	var properties := {}
	for property in PROPERTIES:
		var value: Variant = material.get(property)
		if value is Texture:
			var is_used: bool = material.get(property.replace("_texture", "_enabled")) != false
			value = textures.value_of(value, property) if is_used else null
		elif value is Color:
			# Light would grow with each bounce off a colour brighter than white.
			var color: Color = value.clamp() if property == "albedo_color" else value
			value = Values.srgb(color if property == "albedo_color" and material.transparency else Color(color, 1))
		elif value is Vector3:
			value = Values.numbers(value)
		elif value is float:
			value = clampf(value, 0, 1) if property in ["metallic", "roughness"] else Values.numbers(value)[0]
		if value != null:
			properties[property] = value
	return properties


func shader_for(material: BaseMaterial3D) -> Shader:
	var modes := [
		["blend_mix", "blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"][material.blend_mode],
		# A stencil's outline is what shows of the grown mesh's inside.
		"cull_front" if reads_stencil(material) else ["cull_back", "cull_front", "cull_disabled"][material.cull_mode],
	]
	if material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED:
		modes.append("unshaded")
	if material.uv1_triplanar:
		folder.note("its material's triplanar mapping is ignored")
	var header := "shader_type spatial;\nrender_mode %s;\n" % ", ".join(modes)
	header += "#define FILTER filter_%s_mipmap, repeat_%s\n" % ["linear" if material.texture_filter % 2 else "nearest", "enable" if material.texture_repeat else "disable"]
	var features: Array[String] = []
	for property: String in FEATURES:
		if material.get(property):
			features.append(FEATURES[property])
	if material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		features.append("SCISSOR")
	if material is ORMMaterial3D:
		features.append("ORM")
	for feature: String in features:
		header += "#define %s\n" % feature
	if header not in standard_shaders:
		standard_shaders[header] = Shader.new()
		standard_shaders[header].code = header + "\n" + standard_code
	return standard_shaders[header]
