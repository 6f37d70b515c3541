shader_type spatial;
render_mode cull_disabled;
void fragment() {
	if (fract(UV.y * 5.0) < 0.3) {
		discard;
	}
	ALPHA = fract(UV.x * 4.0);
	ALPHA_SCISSOR_THRESHOLD = 0.25;
	ALBEDO = FRONT_FACING ? vec3(0.9, 0.5, 0.1) : vec3(0.1, 0.3, 0.8);
	EMISSION = NORMAL * 0.5 + 0.5;
}
