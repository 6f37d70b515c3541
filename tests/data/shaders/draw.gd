# Makes pebble.glb, and draws this folder's shaders and materials on it into pictures/. shader_picture_test.cpp takes
# the same shot. Run it after an import:
#
#   godot --headless --path . --import
#   xvfb-run godot --rendering-method forward_plus --path . --script draw.gd -- [FILE...]
extends SceneTree

const SIDE := 256
const SAVED_SIDE := 64
const RINGS := 14
const SEGMENTS := 20


func _initialize() -> void:
	draw_all.call_deferred()


func draw_all() -> void:
	var viewport := make_viewport()
	var pebble := MeshInstance3D.new()
	pebble.mesh = saved_and_read_back(make_pebble())
	pebble.transform = Transform3D(Basis.from_euler(Vector3(0.4, 0.7, -0.2)) * 1.2, Vector3(-0.1, 0.5, 0.2))
	viewport.add_child(pebble)
	var files := OS.get_cmdline_user_args()
	for file: String in files if files else drawn_files():
		pebble.material_override = material_of(file)
		var both := Image.create_empty(2 * SAVED_SIDE, SAVED_SIDE, false, Image.FORMAT_RGBAH)
		for half: int in 2:
			viewport.debug_draw = Viewport.DEBUG_DRAW_UNSHADED if half else Viewport.DEBUG_DRAW_DISABLED
			both.blit_rect(await picture_of(viewport), Rect2i(0, 0, SAVED_SIDE, SAVED_SIDE), Vector2i(half * SAVED_SIDE, 0))
		both.save_exr("res://pictures/%s.exr" % file.get_basename())
	quit()


# A material stands in for the shader of its name.
func drawn_files() -> PackedStringArray:
	var by_name: Dictionary[String, String] = {}
	for extension: String in ["gdshader", "tres"]:
		for file in DirAccess.get_files_at("res://"):
			if file.get_extension() == extension:
				by_name[file.get_basename()] = file
	return by_name.values()


func make_viewport() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = Vector2i.ONE * SIDE
	viewport.use_hdr_2d = true
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var darkness := Environment.new()
	darkness.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	darkness.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var camera := Camera3D.new()
	camera.environment = darkness
	camera.fov = 32
	camera.transform = Transform3D(Basis(), Vector3(1, 1.4, 2.8)).looking_at(Vector3(-0.1, 0.5, 0.2))
	viewport.add_child(camera)
	root.add_child(viewport)
	return viewport


# An ellipsoid with every attribute that a shader can read.
func make_pebble() -> Mesh:
	var radii := Vector3(0.45, 0.55, 0.35)
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for ring in RINGS + 1:
		for segment in SEGMENTS + 1:
			var uv := Vector2(float(segment) / SEGMENTS, float(ring) / RINGS)
			var unit := Vector3.UP.rotated(Vector3.RIGHT, PI * lerpf(0.01, 0.99, uv.y)).rotated(Vector3.UP, TAU * uv.x)
			tool.set_uv(uv)
			tool.set_uv2(Vector2(1 - uv.y, uv.x))
			tool.set_color(Color(uv.x, absf(unit.z), 1 - uv.y))
			tool.set_normal((unit / radii).normalized())
			tool.add_vertex(unit * radii)
			if ring < RINGS and segment < SEGMENTS:
				for step: int in [0, 1, SEGMENTS + 1, 1, SEGMENTS + 2, SEGMENTS + 1]:
					tool.add_index(ring * (SEGMENTS + 1) + segment + step)
	tool.generate_tangents()
	return tool.commit()


func saved_and_read_back(mesh: Mesh) -> Mesh:
	var node := MeshInstance3D.new()
	node.name = "pebble"
	node.mesh = mesh
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(node, state)
	document.write_to_filesystem(state, "res://pebble.glb")
	node.free()
	state = GLTFState.new()
	document.append_from_file("res://pebble.glb", state)
	return state.meshes[0].mesh.get_mesh()


# With its clock stopped at one second.
func material_of(file: String) -> ShaderMaterial:
	var loaded := load("res://" + file)
	var material := ShaderMaterial.new() if loaded is Shader else loaded as ShaderMaterial
	if loaded is Shader:
		material.shader = loaded
	if material.shader is not VisualShader:
		material.shader.code = "#define TIME 1.0\n" + material.shader.code
	return material


func picture_of(viewport: SubViewport) -> Image:
	for _frame in 5:
		await RenderingServer.frame_post_draw
	var image := viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGBAH)
	while image.get_width() > SAVED_SIDE:
		image.shrink_x2()
	return image
