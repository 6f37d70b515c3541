# A texture's pixels, which Godot does not always hand out without a window.


## Null if it has none to give. A volume's slices lie one above the other.
static func image_of(texture: Texture) -> Image:
	if texture is CurveTexture:
		var is_red: bool = texture.texture_mode == CurveTexture.TEXTURE_MODE_RED
		return sampled(texture.width, [texture.curve] if is_red else [texture.curve, texture.curve, texture.curve])
	if texture is CurveXYZTexture:
		return sampled(texture.width, [texture.curve_x, texture.curve_y, texture.curve_z])
	if texture is GradientTexture1D or texture is GradientTexture2D:
		return graded(texture) if texture.gradient else null
	if texture is NoiseTexture3D:
		return stacked(noise_slices(texture)) if texture.noise else null
	if texture is NoiseTexture2D:
		return noise_image(texture) if texture.noise else null
	if texture is not Texture2D or texture is ViewportTexture:
		return null
	var image: Image = texture.get_image()
	if image == null or image.is_empty():
		return null
	image = image.duplicate()
	if image.is_compressed() and image.decompress() != OK:
		return null
	image.clear_mipmaps()
	return image


static func is_hdr(image: Image) -> bool:
	return image.get_format() >= Image.FORMAT_RF and image.get_format() <= Image.FORMAT_RGBE9995


static func sampled(width: int, curves: Array) -> Image:
	var image := Image.create_empty(width, 1, false, Image.FORMAT_RGBAF)
	for x in width:
		var color := Color.BLACK
		for channel in curves.size():
			color[channel] = curves[channel].sample_baked(float(x) / width) if curves[channel] else 0.0
		image.set_pixel(x, 0, color)
	return image


static func graded(texture: Texture2D) -> Image:
	var size := Vector2i(texture.get_size())
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBAF)
	for y in size.y:
		for x in size.x:
			var at := Vector2(x, y) / Vector2((size - Vector2i.ONE).maxi(1))
			var color: Color = texture.gradient.sample(offset_at(texture, at) if texture is GradientTexture2D else at.x)
			image.set_pixel(x, y, color if texture.use_hdr else color + Color(1, 1, 1, 1) / 510)
	if not texture.use_hdr:
		image.convert(Image.FORMAT_RGBA8)
	return image


static func offset_at(texture: GradientTexture2D, point: Vector2) -> float:
	var span := texture.fill_to - texture.fill_from
	var at := point - texture.fill_from
	if span == Vector2.ZERO:
		return 0
	var linear := at.dot(span) / span.length_squared()
	var square := maxf(absf(at.x), absf(at.y)) / maxf(absf(span.x), absf(span.y))
	var offset: float = [linear, at.length() / span.length(), square, fposmod(span.angle_to(at) / TAU, 1)][texture.fill]
	return [clampf(offset, 0, 1), fposmod(offset, 1), pingpong(offset, 1)][texture.repeat]


# The texture itself would do this on another thread, at a time of its own.
static func noise_image(texture: NoiseTexture2D) -> Image:
	var noise := texture.noise
	var image: Image
	if texture.seamless:
		image = noise.get_seamless_image(texture.width, texture.height, texture.invert, texture.in_3d_space, texture.seamless_blend_skirt, texture.normalize)
	else:
		image = noise.get_image(texture.width, texture.height, texture.invert, texture.in_3d_space, texture.normalize)
	image = ramped(image, texture.color_ramp)
	if texture.as_normal_map:
		image.bump_map_to_normal_map(texture.bump_strength)
	return image


static func noise_slices(texture: NoiseTexture3D) -> Array:
	var slices: Array
	if texture.seamless:
		slices = texture.noise.get_seamless_image_3d(texture.width, texture.height, texture.depth, texture.invert, texture.seamless_blend_skirt, texture.normalize)
	else:
		slices = texture.noise.get_image_3d(texture.width, texture.height, texture.depth, texture.invert, texture.normalize)
	return slices.map(ramped.bind(texture.color_ramp))


static func ramped(grey: Image, ramp: Gradient) -> Image:
	if ramp == null:
		return grey
	var colored := Image.create_empty(grey.get_width(), grey.get_height(), false, Image.FORMAT_RGBA8)
	for y in grey.get_height():
		for x in grey.get_width():
			colored.set_pixel(x, y, ramp.sample(grey.get_pixel(x, y).get_luminance()))
	return colored


static func stacked(slices: Array) -> Image:
	var size: Vector2i = slices[0].get_size()
	var column := Image.create_empty(size.x, size.y * slices.size(), false, slices[0].get_format())
	for index in slices.size():
		column.blit_rect(slices[index], Rect2i(Vector2i.ZERO, size), Vector2i(0, index * size.y))
	return column
