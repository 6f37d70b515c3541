shader_type spatial;
render_mode blend_add, unshaded, cull_disabled;
void fragment() {
	ALBEDO = vec3(0.3, 1.5, UV.x);
	ALPHA = 0.2 + 0.6 * UV.y;
}
