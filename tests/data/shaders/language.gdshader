shader_type spatial;
#include "lib/shapes.gdshaderinc"
#include "lib/shapes.gdshaderinc"
#if defined(SHAPES) && (2 + 3 * 2 > 7) && !defined(NOTHING)
#define GAIN 0.8
#elif 1
#define GAIN 0.1
#else
#error not reached
#endif

group_uniforms look;
uniform float half = 0.5;
group_uniforms;

/* Words that GLSL reserves. */
float sample(float input, int filter) {
	switch (filter) {
		case 0:
			return input;
		case 1:
			input *= half;
		case 2:
			input += 0.25;
			break;
		default:
			input = 1.0f - input;
			break;
	}
	return input;
}

int steps_to_one(int n) {
	int steps = 0;
	while (n != 1) {
		n = n % 2 == 0 ? n / 2 : 3 * n + 1;
		if (++steps >= 20) {
			return -1;
		}
	}
	return steps;
}

void fragment() {
	int JOIN(co, unt) = 0;
	vec3 sum = vec3(0.0);
	for (int i = 0; i < DISCS; i++) {
		Disc disc = Disc(vec2(0.25 + 0.25 * float(i), 0.45), 0.3, {vec3(1.0, 0.2, 0.0), vec3(0.0, 0.4, 1.0)});
		float along;
		float weight = inside(disc, UV, along, count);
		if (weight == 0.0) {
			continue;
		}
		sum += weight * disc.colors[int(along > 0.5)];
	}
	int cell = int(UV.x * 12.0);
	float sorted[4] = {UV.x, UV.y, 0.5, 1.0 - UV.x};
	for (int last = 3; last > cell % 2; last--) {
		int j = 0;
		do {
			if (sorted[j] > sorted[j + 1]) {
				float held = sorted[j];
				sorted[j] = sorted[j + 1];
				sorted[j + 1] = held;
			}
		} while (++j < last);
	}
	if (cell == 7) {
		sorted = {0.9, 0.6, 0.3, 0.1};
	}
	float a = 0.0, b = 1.0;
	for (int i = 0; i < cell; i++) {
		float next = a + b;
		a = b;
		b = next;
	}
	ALBEDO = vec3(LEVELS[cell % LEVELS.length()], sorted[count], sample(UV.y, cell % 4)) * GAIN;
	EMISSION = sum + vec3(float(steps_to_one(cell + 1) + 1) / 20.0, a / b, 0.0);
}
