shader_type spatial;
uniform sampler2D color : source_color, filter_linear_mipmap;
uniform sampler2D data;
uniform sampler2D crisp : source_color, filter_nearest;
uniform sampler2D clamped : repeat_disable, filter_linear;
uniform sampler2D white;
uniform sampler2D black : hint_default_black;
uniform sampler2D clear : hint_default_transparent;
uniform sampler2D level : hint_normal;
uniform sampler2D pair[2];

vec4 twice(sampler2D image, vec2 at) {
	return texture(image, at * 2.0);
}

void fragment() {
	int part = int(UV.y * 8.0) % 4;
	ALBEDO = part == 0 ? twice(color, UV).rgb : part == 1 ? texture(data, UV * 2.0).rgb : part == 2 ? texture(crisp, UV * 2.0).rgb : texture(clamped, UV * 2.0 - 0.5).rgb;
	vec4 unset = vec4(texture(white, UV).r, texture(black, UV).a, texture(level, UV).g, texture(clear, UV).a + texture(black, UV).r);
	ivec2 size = textureSize(data, 0);
	if (part == 0) {
		EMISSION = unset.rgb * 0.5 + unset.a + texture(pair[1], UV).rgb;
	} else if (part == 1) {
		EMISSION = texelFetch(data, ivec2(UV * vec2(size)), 0).rgb;
	} else if (part == 2) {
		EMISSION = textureLod(data, UV, 1.5).rgb;
	} else {
		EMISSION = textureGather(data, UV, 1).rgb + textureGrad(data, UV, dFdx(UV), dFdy(UV)).rgb + textureProj(data, vec3(UV, 0.5)).a;
	}
}
