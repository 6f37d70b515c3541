shader_type spatial;
varying vec3 world;
varying vec3 world_normal;
void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	world_normal = MODEL_NORMAL_MATRIX * NORMAL;
}
void fragment() {
	vec3 again = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec4 clip = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
	vec4 back = INV_PROJECTION_MATRIX * clip;
	vec3 local = (inverse(MODEL_MATRIX) * vec4(again, 1.0)).xyz;
	ALBEDO = UV.y < 0.5 ? clamp(world - NODE_POSITION_WORLD + 0.5, 0.0, 1.0) : clamp(local + 0.5, 0.0, 1.0);
	EMISSION = UV.x < 0.5
		? vec3(clip.xy / clip.w + 1.0, 40.0 * clip.z / clip.w) + abs(back.xyz / back.w) * 0.1 + abs(world_normal)
		: abs(CAMERA_POSITION_WORLD - again) * 0.3 + abs(NODE_POSITION_VIEW) * 0.1 + CAMERA_DIRECTION_WORLD + 1.0
			+ abs((VIEW_MATRIX * vec4(world, 0.0)).xyz);
}
