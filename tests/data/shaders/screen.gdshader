shader_type spatial;
// Screen coordinates, TIME and derivatives, made independent of the picture's size.
void fragment() {
	vec3 flat_normal = normalize(cross(dFdy(VERTEX), dFdx(VERTEX)));
	ALBEDO = UV.x < 0.5 ? vec3(SCREEN_UV, fract(TIME * 0.3)) : vec3(FRAGCOORD.xy / VIEWPORT_SIZE, FRAGCOORD.w);
	float wave = 0.0;
	for (float k = 1.0; k < 3.0 + VERTEX.x; k += 1.0) {
		wave += sin(VERTEX.y * k);
	}
	EMISSION = UV.y < 0.5 ? flat_normal * 0.5 + 0.5
		: vec3(fwidth(VERTEX.y), dFdx(VERTEX.x), abs(dFdy(sin(VERTEX.y * 3.0)))) * VIEWPORT_SIZE.y * 0.2;
	EMISSION.r += 0.1 * abs(wave);
}
