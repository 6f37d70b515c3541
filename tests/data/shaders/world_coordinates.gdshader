shader_type spatial;
render_mode world_vertex_coords;
varying vec3 world;
void vertex() {
	VERTEX.x += 0.15 * sin(VERTEX.y * 4.0);
	VERTEX += NORMAL * 0.05;
	world = VERTEX;
}
void fragment() {
	ALBEDO = fract(world * 0.4 + 0.3);
	EMISSION = abs(NORMAL);
}
