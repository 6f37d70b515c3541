# The camera, the lights and the Environment, as a scene's keys.
extends RefCounted

const Folder := preload("folder.gd")
const Materials := preload("materials.gd")
const Surroundings := preload("surroundings.gd")
const Values := preload("values.gd")

# So far that the tolerance of its keys turns the camera by no pixel.
const AIM_DISTANCE := 10.0
const VIEWS: Array[String] = ["srgb", "reinhard", "filmic", "aces", "agx"]

var folder: Folder
var surroundings: Surroundings
var plain := Environment.new()


func _init(into: Folder, materials: Materials) -> void:
	folder = into
	surroundings = Surroundings.new(folder, materials)


## That of Movie Maker's frames.
static func picture_size() -> Vector2i:
	var side := func(name: String) -> int:
		var override: int = ProjectSettings.get_setting("display/window/size/window_%s_override" % name)
		return override if override > 0 else ProjectSettings.get_setting("display/window/size/viewport_" + name)
	return Vector2i(side.call("width"), side.call("height"))


func records_of(root: Viewport, lamps: Array[Light3D]) -> Dictionary:
	var records := {}
	var camera := root.get_camera_3d()
	for lamp in lamps:
		folder.subject = lamp
		if lamp.get("sky_mode") != DirectionalLight3D.SKY_MODE_SKY_ONLY and not lamp.editor_only:
			records[str(lamp.get_instance_id())] = {"kind": "light", "name": lamp.name, "keys": light_keys(lamp)}
	folder.subject = camera
	var settings := {"render": {"size": Values.numbers(picture_size())}}
	if camera:
		settings.camera = camera_keys(camera)
	else:
		folder.note("the scene has no camera, so its objects are framed")
	folder.subject = null

	var world := root.find_world_3d()
	var found := [camera.environment if camera else null, world.environment, world.fallback_environment].filter(is_instance_valid)
	# With nothing to see or light it by, it is left to the studio.
	if camera or lamps or found:
		var environment: Environment = found[0] if found else plain
		var suns := lamps.filter(func(lamp: Light3D) -> bool: return lamp is DirectionalLight3D and lamp.sky_mode != DirectionalLight3D.SKY_MODE_LIGHT_ONLY)
		settings.merge(surroundings.keys_of(environment, suns, 2 * minf(camera.far if camera else INF, 4000)))
		settings.render.merge(view_keys(environment, camera.attributes if camera and camera.attributes else world.camera_attributes))
	if root.transparent_bg:
		settings.background = "transparent"
	elif "dome" in settings:
		records.dome = {"kind": "object", "name": "sky", "node": "the sky", "parent": "", "keys": settings.dome}
	settings.erase("dome")
	records.settings = {"kind": "settings", "name": "settings", "keys": settings}
	return records


func camera_keys(camera: Camera3D) -> Dictionary:
	var place := camera.get_camera_transform()
	var is_level := absf(place.basis.x.y) < 1e-5 and place.basis.y.y > 0.05
	var keys := {
		"position": Values.numbers(place.origin),
		"look_at": Values.numbers(place * Vector3(0, 0, -AIM_DISTANCE)),
		"up": Values.numbers(Vector3.UP if is_level else place.basis.y),
	}
	var to_height := 1 / picture_size().aspect() if camera.keep_aspect == Camera3D.KEEP_WIDTH else 1.0
	match camera.projection:
		Camera3D.PROJECTION_PERSPECTIVE:
			keys.fov = rad_to_deg(2 * atan(tan(deg_to_rad(camera.fov) / 2) * to_height))
		Camera3D.PROJECTION_ORTHOGONAL:
			keys.ortho_height = camera.size * to_height
		Camera3D.PROJECTION_FRUSTUM:
			var height := camera.size * to_height
			keys.fov = rad_to_deg(2 * atan(height / 2 / camera.near))
			keys.shift = Values.numbers(camera.frustum_offset / Vector2(height * picture_size().aspect(), height))
	return keys


func light_keys(lamp: Light3D) -> Dictionary:
	if lamp.light_negative:
		folder.leave_out("a negative light")
	if lamp.light_projector:
		folder.note("its projector is ignored")
	# At an energy of 1, Godot lights a white surface to white.
	var keys := {
		"type": "sun" if lamp is DirectionalLight3D else "spot" if lamp is SpotLight3D else "point",
		"color": Values.srgb(Color(lamp.light_color, 1)),
		"intensity": 0.0 if lamp.light_negative else PI * maxf(lamp.light_energy, 0),
		"shadows": lamp.shadow_enabled,
	}
	if lamp is not OmniLight3D:
		keys.direction = Values.numbers(-lamp.global_basis.z.normalized())
	if lamp is DirectionalLight3D:
		return keys.merged({"angle": maxf(lamp.light_angular_distance, 0.53)})
	keys.position = Values.numbers(lamp.global_position)
	keys.radius = lamp.light_size
	keys.range = maxf(lamp.get_param(Light3D.PARAM_RANGE), 0.001)
	keys.falloff = clampf(lamp.get_param(Light3D.PARAM_ATTENUATION), -10, 10)
	if lamp is SpotLight3D:
		keys.merge(cone_keys(lamp))
	return keys


# Godot's light is 1 - x^attenuation at a share x of the way out, by cosines. Ours is at a half at the same angle, as far
# as a blend allows.
static func cone_keys(lamp: SpotLight3D) -> Dictionary:
	var outer := deg_to_rad(clampf(lamp.spot_angle, 0.01, 90))
	var half_lit := pow(0.5, lamp.spot_angle_attenuation)
	var inner := acos(minf(cos(outer) + (1 - half_lit) * (1 - cos(outer)) * sqrt(2), 1))
	return {"angle": rad_to_deg(2 * outer), "blend": 1 - inner / outer}


func view_keys(environment: Environment, attributes: CameraAttributes) -> Dictionary:
	if environment.fog_enabled or environment.volumetric_fog_enabled:
		folder.leave_out("the environment's fog")
	if environment.adjustment_enabled:
		folder.note("the environment's adjustments are ignored")
	if ProjectSettings.get_setting("rendering/lights_and_shadows/use_physical_light_units"):
		folder.note("physical light units are ignored")
	for property: String in ["dof_blur_far_enabled", "dof_blur_near_enabled", "auto_exposure_enabled"]:
		if attributes and attributes.get(property):
			folder.note("the camera's '%s' is ignored" % property.trim_suffix("_enabled"))
	var view := {"name": VIEWS[environment.tonemap_mode]}
	if environment.tonemap_mode != Environment.TONE_MAPPER_LINEAR:
		var white: Variant = environment.get("tonemap_agx_white" if view.name == "agx" else "tonemap_white")
		view.white = clampf(white, 1, 1000) if white else 16.29
	var exposure := maxf(environment.tonemap_exposure * (attributes.exposure_multiplier if attributes else 1.0), 1e-9)
	var keys := {"view": view, "exposure": log(exposure) / log(2)}
	return keys.merged(bloom_keys(environment)) if environment.glow_enabled else keys


# Each of Godot's levels is a blur twice as wide as the one before.
static func bloom_keys(environment: Environment) -> Dictionary:
	var sum := 0.0
	var octave := 0.0
	for level in 7:
		var weight := environment.get_glow_level(level) * pow(environment.glow_strength, level + 1)
		sum += weight
		octave += weight * level
	var mode := environment.glow_blend_mode
	var strength := environment.glow_mix if mode == Environment.GLOW_BLEND_MODE_MIX else environment.glow_intensity
	return {
		"bloom": strength * (1.0 if environment.glow_normalized else sum) * (0.3 if mode == Environment.GLOW_BLEND_MODE_SOFTLIGHT else 1.0),
		"bloom_threshold": environment.glow_hdr_threshold * (1 - environment.glow_bloom),
		"bloom_radius": minf(12 * pow(2, octave / maxf(sum, 1e-6)) / picture_size().y, 1),
	}
