shader_type spatial;
varying float height;
varying flat int stripe;
varying vec2 pair[2];
void vertex() {
	height = sin(VERTEX.y * 14.0 + TIME);
	stripe = 1;
	pair[1] = VERTEX.xz;
	VERTEX += NORMAL * height * 0.06;
	NORMAL = normalize(NORMAL + vec3(0.0, height, 0.0) * 0.4);
	UV = UV.yx;
	COLOR = COLOR.bgra;
}
void fragment() {
	ALBEDO = vec3(height * 0.5 + 0.5, UV.x, COLOR.r);
	EMISSION = abs(NORMAL) * float(stripe) + vec3(abs(pair[1]), 0.0);
}
