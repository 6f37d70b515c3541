shader_type spatial;
render_mode blend_premul_alpha, unshaded;
void fragment() {
	ALBEDO = vec3(0.9, 0.4, UV.x);
	ALPHA = UV.y;
}
