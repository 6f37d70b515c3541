shader_type spatial;
// A band for each family of built-in functions.
vec3 band(int number, float x) {
	vec3 v = vec3(x, 1.0 - x, 0.3);
	uint bits = uint(x * 8.0) * 2654435761u + 12345u;
	int whole = int(x * 8.0) - 4;
	mat3 m = mat3(vec3(2.0, x, 0.0), vec3(0.5, 1.0, x), vec3(0.1, 0.2, 3.0));
	switch (number) {
		case 0: return vec3(sin(7.0 * x), cos(900.0 + x), tan(x)) + 1.0;
		case 1: return vec3(asin(x), acos(x), atan(x - 0.5, 0.3 - x) + PI) * 0.5;
		case 2: return vec3(sinh(x) + asinh(x), cosh(x) - acosh(1.0 + x), tanh(3.0 * x) + atanh(0.9 * x));
		case 3: return vec3(pow(x, 2.2) + pow(x - 0.5, 2.0), exp(-x) + exp2(x) - 1.0, log(1.0 + x) + log2(2.0 + x) * inversesqrt(1.0 + x));
		case 4: {
			float integral;
			float part = modf(4.0 * x, integral);
			return vec3(mod(-3.0 * x, 0.8) + part, ceil(3.0 * x) + round(2.0 * x) - trunc(-2.0 * x) + integral, sign(x - 0.5) + 1.5) * 0.3;
		}
		case 5: return abs(reflect(v, vec3(0.6, 0.8, 0.0))) + abs(refract(normalize(v), vec3(0.0, -1.0, 0.0), 0.8)) + cross(v, v.zxy) + distance(v, v.yxz);
		case 6: return abs(inverse(m) * v + v * transpose(m)) * determinant(m) * 0.1 + outerProduct(v, v)[1] + matrixCompMult(m, m)[0] * 0.1;
		case 7: return vec3(float(bits >> 24u) / 255.0, float(bitCount(bits) + uint(findMSB(bits >> 8u))) / 40.0, float(bitfieldExtract(bitfieldReverse(bits), 4, 6) % 7u) / 7.0);
		case 8: return vec3(float(whole / 2 + (whole >> 1) + 4), float(abs(whole) + clamp(whole, -1, 2) + 1), float((whole & 5) ^ 2)) / 8.0;
		case 9: return vec3(unpackHalf2x16(packHalf2x16(vec2(x, -x))).x, unpackUnorm4x8(packUnorm4x8(vec4(v, x))).y, unpackSnorm2x16(packSnorm2x16(vec2(x, -x))).y + 1.0);
	}
	return mix(vec3(0.2), smoothstep(vec3(0.1), vec3(0.8), v), lessThan(v, vec3(0.6))) + step(0.5, x) * float(any(greaterThan(v, vec3(0.7))));
}

void fragment() {
	vec2 at = clamp((SCREEN_UV - 0.25) * 2.0, 0.0, 0.999);
	ALBEDO = vec3(0.5);
	EMISSION = band(int(at.y * 11.0), at.x);
}
