# Builds the test scenes, so that Godot itself saves them.
extends SceneTree

const SECONDS := 0.8

var scene: Node3D
var clip: Animation


func _initialize() -> void:
	var frost: Shader = load("res://frost.gdshader")
	for maker: Callable in [keyed, meshes, scripted, frosted.bind(frost, false), frosted.bind(frost, true), lit, unsupported]:
		scene = Node3D.new()
		clip = null
		scene.name = maker.call()
		var packed := PackedScene.new()
		packed.pack(scene)
		ResourceSaver.save(packed, "res://%s.tscn" % scene.name)
		scene.free()
	ResourceSaver.save(noisy(), "res://noisy.tres")
	quit()


func with(object: Object, properties: Dictionary) -> Object:
	for property: String in properties:
		object.set(property, properties[property])
	return object


func add(node: Node, name: String, properties: Dictionary, parent: Node = scene) -> Node:
	node.name = name
	parent.add_child(with(node, properties))
	node.owner = scene
	return node


func add_mesh(name: String, mesh: Mesh, properties: Dictionary, parent: Node = scene) -> MeshInstance3D:
	return add(MeshInstance3D.new(), name, properties.merged({"mesh": mesh}), parent)


func add_view(properties: Dictionary) -> void:
	var dark := {"background_mode": Environment.BG_COLOR, "ambient_light_source": Environment.AMBIENT_SOURCE_DISABLED, "reflected_light_source": Environment.REFLECTION_SOURCE_DISABLED}
	add(WorldEnvironment.new(), "World", {"environment": with(Environment.new(), properties.merged(dark))})
	add(Camera3D.new(), "Camera", {"position": Vector3(0, 1.2, 4), "rotation_degrees": Vector3(-15, 0, 0), "fov": 45})


func key(type: Animation.TrackType, path: String, values: Array) -> void:
	if clip == null:
		clip = with(Animation.new(), {"length": SECONDS})
		var library := AnimationLibrary.new()
		library.add_animation("shot", clip)
		add(AnimationPlayer.new(), "Player", {"autoplay": "shot"}).add_animation_library("", library)
	var track := clip.add_track(type)
	clip.track_set_path(track, path)
	for i in values.size():
		clip.track_insert_key(track, SECONDS * i / (values.size() - 1), values[i])


# Black and matte, so that neighbours' light does not show on it.
func glowing(color: Color, properties: Dictionary = {}) -> StandardMaterial3D:
	var own := {"albedo_color": Color.BLACK, "metallic_specular": 0.0, "emission_enabled": true, "emission": color}
	return with(StandardMaterial3D.new(), properties.merged(own))


func shaded(code: String, uniforms: Dictionary = {}) -> ShaderMaterial:
	var material: ShaderMaterial = with(ShaderMaterial.new(), {"shader": with(Shader.new(), {"code": "shader_type spatial;\n" + code})})
	for uniform: String in uniforms:
		material.set_shader_parameter(uniform, uniforms[uniform])
	return material


func ramp() -> Gradient:
	return with(Gradient.new(), {"colors": PackedColorArray([Color.RED, Color.CYAN])})


func noisy() -> ShaderMaterial:
	var noise: FastNoiseLite = with(FastNoiseLite.new(), {"seed": 7, "frequency": 0.05, "offset": Vector3(3, 1, 0)})
	var curve := Curve.new()
	curve.add_point(Vector2(0, 0.1), 0, 2)
	curve.add_point(Vector2(1, 0.8))
	return shaded(
		"render_mode unshaded; uniform sampler2D flat_noise : source_color; uniform sampler3D deep; uniform sampler2D curve;\n"
		+ "void fragment() { ALBEDO = texture(flat_noise, UV).rgb * texture(curve, UV).r + 0.4 * texture(deep, vec3(UV, 0.3)).rrr; }",
		{
			"flat_noise": with(NoiseTexture2D.new(), {"noise": noise, "width": 96, "height": 64, "seamless": true, "color_ramp": ramp()}),
			"deep": with(NoiseTexture3D.new(), {"noise": noise, "width": 32, "height": 16, "depth": 8}),
			"curve": with(CurveTexture.new(), {"curve": curve}),
		})


func graphed() -> ShaderMaterial:
	var graph: VisualShader = with(VisualShader.new(), {"flags/unshaded": true})
	var texture: Texture = with(GradientTexture1D.new(), {"gradient": ramp()})
	graph.add_node(VisualShader.TYPE_FRAGMENT, with(VisualShaderNodeTexture.new(), {"texture": texture}), Vector2(), 2)
	graph.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, 0, 0)
	return with(ShaderMaterial.new(), {"shader": graph})


func keyed() -> String:
	add_view({"tonemap_mode": Environment.TONE_MAPPER_FILMIC, "tonemap_white": 3.0, "background_color": Color(0.2, 0.25, 0.3)})
	var pivot := add(Node3D.new(), "Pivot", {"scale": Vector3(1, 1.3, 1), "rotation_order": EULER_ORDER_ZYX})
	var painted := glowing(Color.BLACK, {"emission_texture": with(GradientTexture2D.new(), {"gradient": ramp(), "fill": 1})})
	add_mesh("Crate", BoxMesh.new(), {"position": Vector3(1, 0, 0), "scale": Vector3(0.7, 0.7, -0.7), "material_override": painted}, pivot)
	var waves := shaded("render_mode unshaded;\n#include \"res://waves.gdshaderinc\"\n#define COLOR_NAMED(n) uniform vec3 n : source_color\nCOLOR_NAMED(tint);\n"
			+ "void fragment() { ALBEDO = tint * waves(UV.y); }", {"tint": Color.ORANGE})
	waves.next_pass = with(StandardMaterial3D.new(), {"shading_mode": 0, "cull_mode": 1, "grow": true, "grow_amount": 0.08})
	add_mesh("Ball", SphereMesh.new(), {"position": Vector3(-1.2, 0.8, 0)}).set_surface_override_material(0, waves)
	add_mesh("Ring", TorusMesh.new(), {"position": Vector3(-0.6, -0.7, 0), "scale": Vector3.ONE * 0.6, "material_override": glowing(Color.GREEN, {"stencil_mode": 1, "stencil_color": Color.RED, "stencil_outline_thickness": 0.1})})
	add_mesh("Cloud", QuadMesh.new(), {"position": Vector3(1.7, 1.2, -1), "material_override": noisy()})
	add_mesh("Tile", QuadMesh.new(), {"position": Vector3(0.4, 1.4, -1), "material_override": graphed()})
	key(Animation.TYPE_VALUE, "Pivot:rotation", [Vector3.ZERO, Vector3(0.5, 4, 0.8)])
	key(Animation.TYPE_VALUE, "Ball:surface_material_override/0:shader_parameter/tint", [Color.ORANGE, Color.BLUE])
	key(Animation.TYPE_VALUE, "Ring:visible", [true, false, true, true])
	key(Animation.TYPE_VALUE, "Ring:material_override:emission_energy_multiplier", [0.5, 3.0])
	key(Animation.TYPE_VALUE, "Camera:rotation:z", [0.0, 0.3])
	key(Animation.TYPE_VALUE, "Camera:fov", [45.0, 55.0])
	key(Animation.TYPE_VALUE, "World:environment:tonemap_exposure", [1.0, 0.6])
	return "keyed"


func add_limb() -> void:
	var arrays: Array = with(CylinderMesh.new(), {"top_radius": 0.15, "bottom_radius": 0.25, "height": 1.6}).get_mesh_arrays()
	var swollen := []
	swollen.resize(Mesh.ARRAY_MAX)
	for kind: int in [Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT]:
		swollen[kind] = arrays[kind]
	swollen[Mesh.ARRAY_VERTEX] = PackedVector3Array()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for vertex: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		var upper := smoothstep(-0.4, 0.4, vertex.y)
		swollen[Mesh.ARRAY_VERTEX].append(vertex * Vector3(2.2, 1, 1))
		arrays[Mesh.ARRAY_BONES].append_array([0, 1, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS].append_array([1 - upper, upper, 0, 0])
	var mesh: ArrayMesh = with(ArrayMesh.new(), {"blend_shape_mode": Mesh.BLEND_SHAPE_MODE_NORMALIZED})
	mesh.add_blend_shape("swell")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [swollen])
	mesh.surface_set_material(0, glowing(Color.YELLOW))
	var skeleton: Skeleton3D = add(Skeleton3D.new(), "Bones", {"position": Vector3(-1.5, 0.5, 0)})
	skeleton.add_bone("root")
	skeleton.add_bone("elbow")
	skeleton.set_bone_parent(1, 0)
	skeleton.set_bone_rest(1, Transform3D(Basis(), Vector3(0, 0.1, 0)))
	skeleton.reset_bone_poses()
	add_mesh("Limb", mesh, {"skeleton": ^".."}, skeleton)
	key(Animation.TYPE_ROTATION_3D, "Bones:elbow", [Quaternion(), Quaternion(Vector3.BACK, -1.3)])
	key(Animation.TYPE_BLEND_SHAPE, "Bones/Limb:swell", [0.0, 1.0])
	add_mesh("Hand", BoxMesh.new(), {"position": Vector3(0, 0.9, 0), "scale": Vector3.ONE * 0.3, "material_override": glowing(Color.PINK)},
			add(BoneAttachment3D.new(), "Wrist", {"bone_name": "elbow"}, skeleton))


func meshes() -> String:
	add_view({"tonemap_mode": Environment.TONE_MAPPER_REINHARDT, "tonemap_white": 2.0})
	add_limb()
	var block := add(CSGBox3D.new(), "Block", {"position": Vector3(1.4, 0.9, 0), "material": glowing(Color.CORAL)})
	add(CSGSphere3D.new(), "Bite", {"operation": CSGShape3D.OPERATION_SUBTRACTION, "material": glowing(Color.TEAL)}, block)
	key(Animation.TYPE_VALUE, "Block/Bite:position", [Vector3(-0.4, 0.4, 0.5), Vector3(0.2, 0, 0.5)])
	var tiles := MeshLibrary.new()
	for item in 2:
		tiles.create_item(item)
		tiles.set_item_mesh(item, with(PrismMesh.new(), {"size": Vector3.ONE * 0.5, "material": glowing([Color.PURPLE, Color.SKY_BLUE][item])}))
	var grid: GridMap = add(GridMap.new(), "Grid", {"mesh_library": tiles, "cell_size": Vector3.ONE * 0.6, "position": Vector3(-1.8, -1.3, 0)})
	for x in 6:
		grid.set_cell_item(Vector3i(x, 0, 0), x % 2, 8 * (x % 3))
	var herd: MultiMesh = with(MultiMesh.new(), {"transform_format": MultiMesh.TRANSFORM_3D, "instance_count": 2})
	herd.mesh = with(CapsuleMesh.new(), {"material": glowing(Color.LIME)})
	herd.buffer = PackedFloat32Array([0.3, 0, 0, -0.3, 0, 0.3, 0, 0, 0, 0, 0.3, 0, 0, -0.3, 0, 0.6, 0.3, 0, 0, -0.2, 0, 0, 0.3, 0])
	add(MultiMeshInstance3D.new(), "Herd", {"multimesh": herd})
	var pebble := add(load("res://pebble.glb").instantiate(), "Pebble", {"position": Vector3(0.1, 1, 0)})
	scene.set_editable_instance(pebble, true)
	for part: MeshInstance3D in pebble.find_children("*", "MeshInstance3D") + ([pebble] if pebble is MeshInstance3D else []):
		part.material_override = with(StandardMaterial3D.new(), {"shading_mode": 0, "vertex_color_use_as_albedo": true})
	return "meshes"


func scripted() -> String:
	add_view({"tonemap_mode": Environment.TONE_MAPPER_AGX})
	var tidal := shaded("render_mode unshaded; global uniform float tide; instance uniform vec4 own : source_color;\n"
			+ "void fragment() { ALBEDO = own.rgb * (UV.y < tide ? 1.0 : 0.2); }")
	add_mesh("Ball", SphereMesh.new(), {"material_override": tidal})
	add_mesh("Crate", BoxMesh.new(), {"position": Vector3(1.5, 0.7, 0), "material_override": glowing(Color.RED)})
	var dyed: Material = with(StandardMaterial3D.new(), {"shading_mode": 0, "vertex_color_use_as_albedo": true})
	add(MultiMeshInstance3D.new(), "Herd", {"material_override": dyed})
	scene.set_script(load("res://scripted.gd"))
	return "scripted"


# As its author says to: a Material Overlay, with frost_amount under an AnimationPlayer or a Tween.
func frosted(frost: Shader, by_tween: bool) -> String:
	add_view({})
	var overlay: ShaderMaterial = with(ShaderMaterial.new(), {"shader": frost})
	overlay.set_shader_parameter("frost_amount", 0.0)
	overlay.set_shader_parameter("frost_scale", 3.0)
	add_mesh("Crate", BoxMesh.new(), {"rotation": Vector3(0, 0.6, 0), "scale": Vector3.ONE * 1.8, "material_overlay": overlay})
	if by_tween:
		scene.set_script(load("res://freezing.gd"))
	else:
		key(Animation.TYPE_VALUE, "Crate:material_overlay:shader_parameter/frost_amount", [0.0, 1.0])
	return "tweened_frost" if by_tween else "frost"


func lit() -> String:
	var sky: Sky = with(Sky.new(), {"sky_material": with(ProceduralSkyMaterial.new(), {"sky_top_color": Color(0.2, 0.4, 0.8), "sun_angle_max": 60.0})})
	add_view({"background_mode": Environment.BG_SKY, "sky": sky, "ambient_light_source": Environment.AMBIENT_SOURCE_COLOR, "ambient_light_color": Color(0.3, 0.25, 0.2)})
	var matte: Material = with(StandardMaterial3D.new(), {"albedo_color": Color(0.6, 0.6, 0.6), "metallic_specular": 0.0, "diffuse_mode": BaseMaterial3D.DIFFUSE_LAMBERT})
	add_mesh("Floor", with(PlaneMesh.new(), {"size": Vector2(8, 6)}), {"position": Vector3(0, -0.5, 0), "material_override": matte})
	add_mesh("Ball", SphereMesh.new(), {"material_override": matte})
	add_mesh("Ghost", BoxMesh.new(), {"position": Vector3(-1.3, 0.6, 0), "scale": Vector3.ONE * 0.4, "material_override": matte, "cast_shadow": 0})
	add(DirectionalLight3D.new(), "Sun", {"rotation_degrees": Vector3(-30, 150, 0), "light_energy": 0.6, "shadow_enabled": true})
	add(OmniLight3D.new(), "Bulb", {"position": Vector3(-1.5, 0.2, 0.8), "light_color": Color.ORANGE, "omni_range": 2.5})
	add(SpotLight3D.new(), "Spot", {"position": Vector3(1.5, 1.2, 0), "rotation_degrees": Vector3(-80, 0, 0), "light_color": Color.CYAN, "spot_angle": 30.0, "spot_attenuation": 0.5})
	key(Animation.TYPE_VALUE, "Bulb:position:x", [-1.5, -0.5])
	key(Animation.TYPE_VALUE, "Spot:visible", [true, true, false])
	key(Animation.TYPE_VALUE, "Sun:light_energy", [0.6, 1.0])
	return "lit"


func unsupported() -> String:
	add_view({"fog_enabled": true})
	add_mesh("Crate", BoxMesh.new(), {})
	add_mesh("Lens", QuadMesh.new(), {"material_override": shaded("uniform sampler2D behind : hint_screen_texture;\nvoid fragment() { ALBEDO = texture(behind, SCREEN_UV).rgb; }")})
	add_mesh("Toon", QuadMesh.new(), {"material_override": shaded("render_mode diffuse_toon;")})
	add(GPUParticles3D.new(), "Sparks", {})
	add(Decal.new(), "Stain", {})
	add(Label.new(), "Score", {}, add(Control.new(), "Hud", {}))
	return "unsupported"
