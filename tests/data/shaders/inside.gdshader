shader_type spatial;
render_mode cull_front, unshaded;
void fragment() {
	ALBEDO = vec3(UV, float(FRONT_FACING)) + abs(NORMAL.z) * 0.3;
	EMISSION = vec3(5.0);
}
