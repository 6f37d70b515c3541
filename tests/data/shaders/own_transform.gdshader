shader_type spatial;
render_mode skip_vertex_transform;
void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz + vec3(0.3, 0.0, 0.0);
	NORMAL = MODELVIEW_NORMAL_MATRIX * NORMAL;
}
void fragment() {
	ALBEDO = vec3(UV, 0.5);
	EMISSION = abs(NORMAL);
}
