// A projected image of the model: scan lines, a bright outline and a band that climbs. Use it as a material.
shader_type spatial;
render_mode unshaded, cull_back, depth_prepass_alpha;

uniform vec3 color : source_color = vec3(0.15, 0.7, 1.0);
uniform float brightness : hint_range(0.0, 8.0) = 1.6;
// How much of the picture has arrived.
uniform float amount : hint_range(0.0, 1.0) = 1.0;
// Its own markings show through, if this is the model's albedo.
uniform sampler2D albedo_texture : source_color;
// Down the screen, so that they suit a model of any size.
uniform float lines : hint_range(10.0, 300.0) = 90.0;
// In seconds. All that moves is back where it began by then.
uniform float period : hint_range(0.5, 20.0) = 3.0;

// From 0 to 1, and the same on every graphics card.
float chance(int number) {
	uint bits = uint(number + 4096) * 747796405u;
	bits = (bits ^ (bits >> 15u)) * 2246822519u;
	return float((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

void fragment() {
	float turn = fract(TIME / period);
	float row = SCREEN_UV.y * lines + 6.0 * turn;
	float scan = 0.5 + 0.5 * cos(TAU * row);
	float band = pow(1.0 - fract(SCREEN_UV.y + turn), 14.0);
	float outline = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 2.5);
	// Lit from above the viewer's shoulder, so that the form reads.
	float form = 0.5 + 0.5 * dot(NORMAL, vec3(-0.45, 0.7, 0.55));
	float markings = sqrt(dot(texture(albedo_texture, UV).rgb, vec3(0.21, 0.72, 0.07)));

	float body = (0.08 + 0.9 * form * form * markings) * (0.55 + 0.45 * scan);
	ALBEDO = brightness * (color * (body + 1.6 * outline + 0.8 * band * scan) + 0.5 * outline * outline + 0.25 * band * scan);

	// Lines arrive one by one, more or less from the bottom up.
	float arrival = 0.35 * chance(int(floor(row + 0.5)) % 6 + 6 * int(SCREEN_UV.y * lines / 6.0)) + 0.6 * (1.0 - SCREEN_UV.y);
	ALPHA = clamp(0.62 + 0.25 * scan + outline, 0.0, 1.0) * smoothstep(arrival, arrival + 0.05, amount);
}
