# Paints Godot's generated skies as panoramas, by the formulas of Godot 4.6. The left edge faces -Z.

const SIZE := Vector2i(512, 256)


## Null for a sky that only a graphics card can draw.
static func painted(material: Material, suns: Array) -> Image:
	if material is not ProceduralSkyMaterial and material is not PhysicalSkyMaterial:
		return null
	var color_towards := procedural(material, suns) if material is ProceduralSkyMaterial else physical(material, suns)
	var image := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBF)
	for y in SIZE.y:
		var slanted := Vector3.UP.rotated(Vector3.LEFT, PI * (y + 0.5) / SIZE.y)
		for x in SIZE.x:
			var color: Vector3 = color_towards.call(slanted.rotated(Vector3.DOWN, TAU * (x + 0.5) / SIZE.x)) * material.energy_multiplier
			image.set_pixel(x, y, Color(color.x, color.y, color.z))
	return image


static func light_of(color: Color) -> Vector3:
	var linear := color.srgb_to_linear()
	return Vector3(linear.r, linear.g, linear.b)


static func raised(base: Vector3, exponent: float) -> Vector3:
	return Vector3(pow(base.x, exponent), pow(base.y, exponent), pow(base.z, exponent))


static func procedural(sky: ProceduralSkyMaterial, suns: Array) -> Callable:
	var top := light_of(sky.sky_top_color * sky.sky_energy_multiplier)
	var upper_horizon := light_of(sky.sky_horizon_color * sky.sky_energy_multiplier)
	var bottom := light_of(sky.ground_bottom_color * sky.ground_energy_multiplier)
	var lower_horizon := light_of(sky.ground_horizon_color * sky.ground_energy_multiplier)
	var halo_edge := cos(deg_to_rad(sky.sun_angle_max))
	var halos := suns.slice(0, 4).map(func(sun: DirectionalLight3D) -> Array:
		return [sun.global_basis.z.normalized(), cos(deg_to_rad(sun.light_angular_distance)), light_of(sun.light_color) * sun.light_energy])
	return func(towards: Vector3) -> Vector3:
		if towards.y < 0:
			return bottom.lerp(lower_horizon, pow(1 + towards.y, 0.6 / sky.ground_curve))
		var color := top.lerp(upper_horizon, pow(1 - towards.y, 0.6 / sky.sky_curve))
		for halo: Array in halos:
			var nearness := clampf((towards.dot(halo[0]) - halo_edge) / maxf(halo[1] - halo_edge, 1e-6), 0, 1)
			color = color.lerp(halo[2], pow(nearness, 1.6 / pow(sky.sun_curve, 1.4)))
		return color


# Single scattering by air and by haze. The sun's own disc is left to the lamp.
static func physical(sky: PhysicalSkyMaterial, suns: Array) -> Callable:
	if suns.is_empty():
		return func(_towards: Vector3) -> Vector3: return Vector3.ZERO
	var to_sun: Vector3 = suns[0].global_basis.z.normalized()
	var strength: float = maxf(0.757 * to_sun.y, 0) * suns[0].light_energy
	var daylight := minf(exp(to_sun.y), 1)
	var air := light_of(sky.rayleigh_color) * maxf(sky.rayleigh_coefficient - 1 + daylight, 0) * 1e-4
	var haze := light_of(sky.mie_color) * sky.turbidity * sky.mie_coefficient * 4.34e-4
	var dusk := clampf(pow(1 - to_sun.y, 5), 0, 1)
	var ground := light_of(sky.ground_color)
	var forward := sky.mie_eccentricity
	return func(towards: Vector3) -> Vector3:
		var height := maxf(towards.y, 0)
		var depth := (8400 * air + 1250 * haze) / (height + 0.15 * pow(3.885 + 54.5 * height, -1.253))
		var passed := Vector3(exp(-depth.x), exp(-depth.y), exp(-depth.z))
		var cosine := towards.dot(to_sun)
		var air_phase := 3 / (16 * PI) * (1 + pow(0.5 + 0.5 * cosine, 2))
		var haze_phase := (1 - forward * forward) / (4 * PI * pow(1 + forward * (forward - 2 * cosine), 1.5))
		var scattered := strength * (air * air_phase + haze * haze_phase) / (air + haze).maxf(1e-12)
		var color := raised(scattered * (Vector3.ONE - passed), 1.5) * Vector3.ONE.lerp(raised(scattered * passed, 0.5), dusk)
		return raised(color * ground.lerp(Vector3.ONE, smoothstep(-0.1, 0.1, towards.y)), 1 / (1.2 + 1.2 * daylight))
