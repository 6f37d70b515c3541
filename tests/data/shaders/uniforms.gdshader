shader_type spatial;
uniform vec3 tint : source_color = vec3(0.8, 0.5, 0.2);
uniform vec4 saved_tint : source_color;
uniform vec4 unset_tint : source_color;
uniform vec3 raw = vec3(0.8, 0.5, 0.2);
uniform float amount : hint_range(-1.0, 2.0, 0.1) = 0.25;
uniform int count : hint_enum("none", "one", "two") = 1;
uniform bool is_on = false;
uniform bvec3 axes;
uniform ivec2 cell;
uniform mat3 basis;
uniform mat4 place;
uniform mat4 unset_place;
uniform vec3 points[2];
uniform vec4 palette[2] : source_color;
instance uniform float each = 0.6;
global uniform vec4 season : source_color;

void fragment() {
	vec3 v = vec3(UV, 1.0);
	int part = int(UV.y * 6.0);
	ALBEDO = part % 3 == 0 ? tint * each : part % 3 == 1 ? saved_tint.rgb * saved_tint.a : raw * unset_tint.a * amount;
	EMISSION = season.rgb * 0.3 + (unset_place * vec4(v, 1.0)).xyz * 0.3;
	if (part < 2) {
		EMISSION += basis * v + vec3(axes) * float(count) * 0.2;
	} else if (part < 4 && is_on) {
		EMISSION += (place * vec4(v, 1.0)).xyz + vec3(vec2(cell) * 0.1, 0.0);
	} else {
		EMISSION += points[part % 2] + palette[int(UV.x * 2.0)].rgb;
	}
}
