shader_type spatial;
void fragment() {
	ALBEDO = vec3(0.2, 0.8, 0.5);
	EMISSION = vec3(2.0, 0.5, UV.y);
	ALPHA = 1.1 - dot(NORMAL, VIEW);
	ALPHA = min(ALPHA, 1.0);
}
