shader_type spatial;
// The mesh's attributes and the view-space vectors.
void fragment() {
	float band = fract(UV.y * 2.0);
	ALBEDO = band < 0.33 ? vec3(UV, UV2.x) : band < 0.66 ? COLOR.rgb : NORMAL * 0.5 + 0.5;
	EMISSION = UV.x < 0.5 ? abs(TANGENT) + 0.5 * BINORMAL + 0.5 : abs(VERTEX) * 0.3 + abs(VIEW) * 0.5;
}
