// A standard material of Godot's that does more than a material's keys can say. The uniforms are its properties.

uniform vec4 albedo_color : source_color;
uniform sampler2D albedo_texture : source_color, FILTER;
uniform bool vertex_color_use_as_albedo;
uniform bool vertex_color_is_srgb;
uniform vec3 uv1_scale;
uniform vec3 uv1_offset;
uniform float metallic;
uniform float metallic_specular;
uniform sampler2D metallic_texture : FILTER;
uniform int metallic_texture_channel;
uniform float roughness;
uniform sampler2D roughness_texture : FILTER;
uniform int roughness_texture_channel;

#ifdef ORM
uniform sampler2D orm_texture : FILTER;
#endif
#ifdef SCISSOR
uniform float alpha_scissor_threshold;
#endif
#ifdef GLOWING
uniform vec3 emission : source_color;
uniform sampler2D emission_texture : source_color, hint_default_black, FILTER;
uniform float emission_energy_multiplier;
uniform int emission_operator;
#endif
#ifdef BUMPY
uniform sampler2D normal_texture : hint_normal, FILTER;
uniform float normal_scale;
#endif
#ifdef RIMMED
uniform float rim;
uniform float rim_tint;
#endif
#ifdef BACKLIT
uniform vec3 backlight : source_color;
#endif
#ifdef VARNISHED
uniform float clearcoat;
uniform float clearcoat_roughness;
#endif
#ifdef GROWN
uniform float grow_amount;
#endif
#ifdef BILLBOARD
uniform int billboard_mode;
uniform bool billboard_keep_scale;
#endif

// After alpha comes grey.
float channel(vec4 texel, int number) {
	return number < 4 ? texel[number] : (texel.r + texel.g + texel.b) / 3.0;
}

void vertex() {
	UV = UV * uv1_scale.xy + uv1_offset.xy;
	if (vertex_color_is_srgb) {
		COLOR.rgb = mix(pow((COLOR.rgb + 0.055) / 1.055, vec3(2.4)), COLOR.rgb / 12.92, lessThan(COLOR.rgb, vec3(0.04045)));
	}
#ifdef GROWN
	VERTEX += NORMAL * grow_amount;
#endif
#ifdef BILLBOARD
	mat3 axes = mat3(INV_VIEW_MATRIX);
	if (billboard_mode == 2) {
		vec3 up = vec3(0.0, 1.0, 0.0);
		axes = mat3(normalize(cross(up, axes[2])), up, normalize(cross(axes[0], up)));
	}
	for (int i = 0; i < 3 && billboard_keep_scale; i++) {
		axes[i] *= length(MODEL_MATRIX[i].xyz);
	}
	MODELVIEW_MATRIX = VIEW_MATRIX * mat4(vec4(axes[0], 0.0), vec4(axes[1], 0.0), vec4(axes[2], 0.0), MODEL_MATRIX[3]);
	MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);
#endif
}

void fragment() {
	vec4 color = albedo_color * texture(albedo_texture, UV) * (vertex_color_use_as_albedo ? COLOR : vec4(1.0));
	ALBEDO = color.rgb;
	SPECULAR = metallic_specular;
#ifdef ORM
	ROUGHNESS = texture(orm_texture, UV).g;
	METALLIC = texture(orm_texture, UV).b;
#else
	ROUGHNESS = roughness * channel(texture(roughness_texture, UV), roughness_texture_channel);
	METALLIC = metallic * channel(texture(metallic_texture, UV), metallic_texture_channel);
#endif
#ifdef SEE_THROUGH
	ALPHA = color.a;
#endif
#ifdef SCISSOR
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
#ifdef GLOWING
	vec3 mapped = texture(emission_texture, UV).rgb;
	EMISSION = (emission_operator == 0 ? emission + mapped : emission * mapped) * emission_energy_multiplier;
#endif
#ifdef BUMPY
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef RIMMED
	RIM = rim;
	RIM_TINT = rim_tint;
#endif
#ifdef BACKLIT
	BACKLIGHT = backlight;
#endif
#ifdef VARNISHED
	CLEARCOAT = clearcoat;
	CLEARCOAT_ROUGHNESS = clearcoat_roughness;
#endif
}
