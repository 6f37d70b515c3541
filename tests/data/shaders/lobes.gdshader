shader_type spatial;
// What only light shows must leave the albedo and the emission alone.
void fragment() {
	ALBEDO = vec3(0.7, UV);
	EMISSION = vec3(0.1, 0.2, 0.3);
	ROUGHNESS = UV.x;
	SPECULAR = 0.8;
	NORMAL_MAP = vec3(UV, 1.0);
	RIM = 0.5;
	RIM_TINT = 0.3;
	CLEARCOAT = 1.0;
	ANISOTROPY = 0.5;
	BACKLIGHT = vec3(0.4);
}
