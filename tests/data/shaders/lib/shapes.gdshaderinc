#ifndef SHAPES
#define SHAPES
#include "res://lib/constants.gdshaderinc"
#define SQUARE(x) ((x) * (x))
#define JOIN(a, b) a##b

struct Disc {
	vec2 center;
	float radius;
	vec3 colors[2];
};

float inside(Disc disc, vec2 at, out float half_way, inout int count) {
	half_way = length(at - disc.center) / disc.radius;
	if (half_way > 1.0) {
		return 0.0;
	}
	count++;
	return 1.0 - SQUARE(half_way);
}
#endif
