// A sky that shows, and is mirrored, but is not what lights the scene.
shader_type spatial;
render_mode unshaded, cull_front;

uniform sampler2D panorama : source_color, filter_linear;
uniform float energy;
uniform float turn;

void fragment() {
	vec3 towards = mat3(INV_VIEW_MATRIX) * -VIEW;
	float down = clamp(acos(towards.y) / PI, 0.004, 0.996);
	ALBEDO = energy * texture(panorama, vec2((atan(towards.x, -towards.z) + turn) / TAU, down)).rgb;
}
