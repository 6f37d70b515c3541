// A skin of glowing hexagons that stands off the model. Use it as a layer: a material overlay or a next pass.
shader_type spatial;
render_mode unshaded, blend_add, cull_back, depth_draw_never;

uniform vec3 color : source_color = vec3(0.25, 0.6, 1.0);
uniform float brightness : hint_range(0.0, 8.0) = 2.0;
// The share of the cells that are up.
uniform float amount : hint_range(0.0, 1.0) = 1.0;
// These two are in metres. Hard edges open as it stands off, so a boxy model needs less.
uniform float stand_off : hint_range(0.0, 0.5) = 0.012;
uniform float cell_size : hint_range(0.01, 1.0) = 0.09;
// In seconds. All that moves is back where it began by then.
uniform float period : hint_range(0.5, 20.0) = 3.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	vec3 scale = vec3(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
	VERTEX += NORMAL * stand_off / scale;
	place = VERTEX * scale / cell_size;
	facing = NORMAL;
}

// The distance to the nearest wall of a honeycomb, and a number from 0 to 1 for the cell.
vec2 honeycomb(vec2 at) {
	const vec2 PITCH = vec2(1.0, 1.7320508);
	vec2 even = round(at / PITCH);
	vec2 odd = floor(at / PITCH) + 0.5;
	vec2 cell = distance(at, even * PITCH) < distance(at, odd * PITCH) ? even : odd;
	vec2 within = abs(at - cell * PITCH);
	float steps = dot(cell, vec2(1.5097553, 1.1396806));
	return vec2(0.5 - max(within.x, dot(within, 0.5 * PITCH)), fract(steps + 0.37 * cell.x * cell.y));
}

// How bright the wall and the pane are.
float glow_at(vec2 at, float pulse) {
	vec2 cell = honeycomb(at);
	float wall = 1.0 - smoothstep(0.015, 0.06, cell.x);
	float risen = 1.25 * amount - cell.y;
	float flash = smoothstep(0.0, 0.08, risen) * (1.0 - smoothstep(0.08, 0.25, risen));
	float twinkle = pow(0.5 + 0.5 * sin(TAU * (TIME / period + 7.0 * cell.y)), 12.0);
	return smoothstep(0.0, 0.08, risen) * (wall * (0.3 + 1.5 * pulse) + (0.1 * twinkle + 0.1 * pulse) * (1.0 - 1.6 * cell.x)) + 0.6 * flash;
}

void fragment() {
	float pulse = pow(fract(0.06 * place.y - TIME / period), 8.0);
	// Laid along the axis that the surface most nearly faces.
	vec3 weights = pow(abs(normalize(facing)), vec3(16.0));
	weights /= weights.x + weights.y + weights.z;
	float cells = weights.x * glow_at(place.zy, pulse) + weights.y * glow_at(place.xz, pulse) + weights.z * glow_at(place.xy, pulse);
	float outline = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 3.0);
	float glow = cells * (0.7 + 1.5 * outline) + amount * (0.03 + 1.2 * outline);
	ALBEDO = brightness * (color * glow + 0.06 * glow * glow);
}
