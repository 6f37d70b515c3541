# Saves shaders with their includes, and reads the values of their uniforms.
extends RefCounted

const Folder := preload("folder.gd")
const Textures := preload("textures.gd")
const Values := preload("values.gd")

const TYPES := {
	TYPE_BOOL: "bool", TYPE_INT: "int", TYPE_FLOAT: "float", TYPE_VECTOR2: "vec2", TYPE_VECTOR3: "vec3",
	TYPE_VECTOR4: "vec4", TYPE_COLOR: "vec4", TYPE_VECTOR2I: "ivec2", TYPE_VECTOR3I: "ivec3", TYPE_VECTOR4I: "ivec4",
	TYPE_TRANSFORM2D: "mat2", TYPE_BASIS: "mat3", TYPE_PROJECTION: "mat4", TYPE_OBJECT: "sampler2D",
}

var include_pattern := RegEx.create_from_string(r'(?m)^\s*#\s*include\s+"([^"]+)"')
var comment_pattern := RegEx.create_from_string(r'(?s)"[^"\n]*"|//[^\n]*|/\*.*?\*/')
var uniform_pattern := RegEx.create_from_string(
	r"\b(?<scope>global|instance|)\s*\buniform\s+(?:\w+p\s+)?(?<type>\w+)\s*(?<before>\[[^\]]*\])?\s*(?<name>\w+)\s*(?<after>\[)?(?<hints>[^;=]*)")

var folder: Folder
var textures: Textures
var sources := {}
var includes := {}
var any_reads_time := false


func _init(into: Folder, saver: Textures) -> void:
	folder = into
	textures = saver


## `value_of` gives an ordinary uniform's value by its name. `node`, which may be null, has those of instance uniforms.
func keys_of(shader: Shader, stem: String, value_of: Callable, node: GeometryInstance3D) -> Dictionary:
	var source := source_of(shader, stem)
	var uniforms := {}
	for uniform: Dictionary in source.uniforms:
		var value: Variant
		match uniform.scope:
			"global":
				value = global_value(uniform.name)
			"instance":
				value = node.get_instance_shader_parameter(uniform.name) if node else null
			_:
				value = value_of.call(uniform.name)
		if value == null and "sampler" in uniform.type:
			value = shader.get_default_texture_parameter(uniform.name)
		value = written(value, uniform) if value != null else null
		if value != null:
			uniforms[uniform.name] = value
	return {"shader": source.file, "uniforms": uniforms} if uniforms else {"shader": source.file}


func reads_the_node(shader: Shader, stem: String) -> bool:
	return source_of(shader, stem).uniforms.any(func(uniform: Dictionary) -> bool: return uniform.scope == "instance")


func source_of(shader: Shader, stem: String) -> Dictionary:
	var code := shader.code
	if code not in sources:
		var texts: Array[String] = []
		var copy := with_saved_includes(code, shader.resource_path.get_slice("::", 0), texts)
		var file := folder.save("shaders", Folder.name_of(shader, stem), "gdshader", copy.to_utf8_buffer())
		any_reads_time = any_reads_time or "TIME" in "".join(texts)
		sources[code] = {"file": file, "uniforms": uniforms_in("\n".join(texts), shader)}
	return sources[code]


# Adds each text that it reads to `texts`.
func with_saved_includes(code: String, path: String, texts: Array[String]) -> String:
	if code in texts:
		return code
	texts.append(code)
	for found in include_pattern.search_all(code):
		var given := found.get_string(1)
		var include := (given if "://" in given else path.get_base_dir().path_join(given)).simplify_path()
		if not FileAccess.file_exists(include):
			continue
		var is_new := include not in includes
		if is_new:
			includes[include] = folder.new_file("shaders", include.get_file().get_basename(), "gdshaderinc")
		var text := with_saved_includes(FileAccess.get_file_as_string(include), include, texts)
		if is_new:
			FileAccess.open(folder.path.path_join(includes[include]), FileAccess.WRITE).store_string(text)
		code = code.replace(found.get_string(), found.get_string().replace(given, includes[include].get_file()))
	return code


# Godot's own list lacks hints, global and instance uniforms and samplers with a default, and is empty for a shader of
# Godot 3's. The text alone would miss what macros declare, and count what #if leaves out.
func uniforms_in(text: String, shader: Shader) -> Array:
	var uniforms := {}
	for listed: Dictionary in shader.get_shader_uniform_list():
		var type: String = "vec3" if listed.hint == PROPERTY_HINT_COLOR_NO_ALPHA else TYPES.get(listed.type, "")
		uniforms[listed.name] = {"name": listed.name, "scope": "", "type": type, "is_array": false, "is_color": listed.type == TYPE_COLOR, "decodes": true}
	var is_compiled := not uniforms.is_empty()
	for found in uniform_pattern.search_all(comment_pattern.sub(text, " ", true)):
		var name := found.get_string("name")
		var hints := found.get_string("hints")
		if found.get_string("scope") or not is_compiled or name in uniforms or shader.get_default_texture_parameter(name):
			uniforms[name] = {
				"name": name,
				"scope": found.get_string("scope"),
				"type": found.get_string("type"),
				"is_array": found.get_string("before") + found.get_string("after") != "",
				"is_color": "source_color" in hints or "hint_color" in hints,
				"decodes": "color_conversion_disabled" not in hints and found.get_string("scope") != "global",
			}
	return uniforms.values()


func global_value(uniform: String) -> Variant:
	var saved: Variant = ProjectSettings.get_setting("shader_globals/" + uniform, {}).get("value")
	var value: Variant = Engine.get_meta(&"hoarfrost").globals.get(uniform, saved)
	return (load(value) if value else null) if value is String else value


## What takes no keys is marked as `fixed`.
func written(value: Variant, uniform: Dictionary) -> Variant:
	var type: String = uniform.type
	if type.is_empty():
		folder.leave_out("the value of the array '%s', which a macro declares" % uniform.name)
		return null
	if "sampler" in type:
		var saved := func(texture: Texture) -> Variant: return textures.value_of(texture, uniform.name) if texture else null
		return value.map(saved) if value is Array else saved.call(value)
	var side := int(type.right(1)) if type.right(1).is_valid_int() else 1
	var size := side * side if type.begins_with("mat") else side
	if not uniform.is_array:
		var single: Variant = element(value, size, uniform)
		return {"fixed": single} if type.begins_with("mat") or type.begins_with("bvec") else single
	var items := Array(value)
	if size > 1 and items and typeof(items[0]) in [TYPE_INT, TYPE_FLOAT] and not type.begins_with("bvec"):
		items = range(0, items.size(), size).map(func(at: int) -> Array: return items.slice(at, at + size))
	return {"fixed": items.map(element.bind(size, uniform))}


func element(value: Variant, size: int, uniform: Dictionary) -> Variant:
	if value is Color and uniform.decodes:
		value = value.srgb_to_linear()
	if uniform.type.begins_with("bvec") and value is int:
		return range(size).map(func(bit: int) -> bool: return value >> bit & 1 == 1)
	if size == 9 and value is Transform3D:
		value = value.basis
	var numbers := Values.numbers(value)
	while numbers.size() < size:
		numbers.append(0)
	if size == 1:
		return bool(numbers[0]) if uniform.type == "bool" else float(numbers[0]) if uniform.type == "float" else int(numbers[0])
	numbers.resize(size)
	return Values.linear(Color(numbers[0], numbers[1], numbers[2], numbers[3] if size == 4 else 1.0)) if uniform.is_color else numbers
