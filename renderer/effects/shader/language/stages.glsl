// What Godot does around vertex() and fragment(). glsl.cpp puts the shader, and flags for its modes, before this.

// With Godot's default clipping planes. Godot 4 has Y down and depth from 1 to 0; Godot 3 is as OpenGL.
mat4 camera_projection() {
    const float near = 0.05, far = 4000.0, range = far - near;
    const float down = godot_3 ? 1.0 : -1.0;
    vec2 scale = vec2(1, down) / io.half_size, shift = vec2(1, down) * io.shift;
    vec2 depth = godot_3 ? vec2(-far - near, -2.0 * far * near) / range : vec2(near, far * near) / range;
    vec2 flat_depth = godot_3 ? vec2(-2, -far - near) / range : vec2(1, far) / range;
    return io.orthographic > 0.0
        ? mat4(scale.x, 0, 0, 0, 0, scale.y, 0, 0, 0, 0, flat_depth.x, 0, -shift, flat_depth.y, 1)
        : mat4(scale.x, 0, 0, 0, 0, scale.y, 0, 0, shift, depth.x, -1, 0, 0, depth.y, 0);
}

void set_scene() {
    TIME = io.time;
    VIEWPORT_SIZE = io.viewport;
    INV_VIEW_MATRIX = mat4(io.camera);
    VIEW_MATRIX = mat4(transpose(mat3(io.camera)));
    VIEW_MATRIX[3].xyz = -(mat3(VIEW_MATRIX) * io.camera[3]);
    PROJECTION_MATRIX = camera_projection();
    INV_PROJECTION_MATRIX = inverse(PROJECTION_MATRIX);
    CAMERA_POSITION_WORLD = io.camera[3];
    CAMERA_DIRECTION_WORLD = io.camera[2];

    MODEL_MATRIX = mat4(io.model);
    vec3 scale = vec3(length(io.model[0]), length(io.model[1]), length(io.model[2]));
    bool is_even = min(scale.x, min(scale.y, scale.z)) >= 0.9 * max(scale.x, max(scale.y, scale.z));
    MODEL_NORMAL_MATRIX = is_even ? mat3(io.model) : transpose(inverse(mat3(io.model)));
    MODELVIEW_MATRIX = VIEW_MATRIX * MODEL_MATRIX;
    MODELVIEW_NORMAL_MATRIX = mat3(VIEW_MATRIX) * MODEL_NORMAL_MATRIX;
    NODE_POSITION_WORLD = io.model[3];
    NODE_POSITION_VIEW = MODELVIEW_MATRIX[3].xyz;

    UV = io.uv;
    UV2 = io.uv2;
    COLOR = io.color;
}

void transform_vertex(mat4 for_points, mat3 for_directions) {
    VERTEX = (for_points * vec4(VERTEX, 1)).xyz;
    NORMAL = for_directions * NORMAL;
    TANGENT = for_directions * TANGENT;
    BINORMAL = for_directions * BINORMAL;
}

void vertex_stage() {
    VERTEX_ID = io.vertex_id;
    VERTEX = io.position;
    NORMAL = io.normal;
    TANGENT = io.tangent;
    BINORMAL = cross(io.normal, io.tangent) * io.handedness;
    if (world_vertex_coords) transform_vertex(MODEL_MATRIX, MODEL_NORMAL_MATRIX);
    vec3 normal = NORMAL;
    mat4 modelview = MODELVIEW_MATRIX, projection = PROJECTION_MATRIX;
    mat3 modelview_normal = MODELVIEW_NORMAL_MATRIX;
    io.unmoved_vertex = VERTEX;

    run_vertex();

    bool own_view = MODELVIEW_MATRIX != modelview || MODELVIEW_NORMAL_MATRIX != modelview_normal;
    io.moved_vertex = VERTEX;
    io.turns = skip_vertex_transform || own_view || NORMAL != normal;
    io.projects = PROJECTION_MATRIX != projection;
    if (skip_vertex_transform) {
        transform_vertex(INV_VIEW_MATRIX, mat3(INV_VIEW_MATRIX));
    } else if (!world_vertex_coords && own_view) {
        mat3 for_directions = godot_3 ? mat3(MODELVIEW_MATRIX) : MODELVIEW_NORMAL_MATRIX;
        transform_vertex(INV_VIEW_MATRIX * MODELVIEW_MATRIX, mat3(INV_VIEW_MATRIX) * for_directions);
    } else if (!world_vertex_coords) {
        transform_vertex(MODEL_MATRIX, MODEL_NORMAL_MATRIX);
    }
    io.position = VERTEX;
    io.normal = NORMAL;
    io.tangent = normalize(TANGENT);
    io.binormal = normalize(BINORMAL);
    io.uv = UV;
    io.uv2 = UV2;
    io.color = COLOR;
    store_varyings();
}

// The barycentric steps from a point to where the camera's next pixels meet its plane. They are the same for every ray,
// so that a pattern and its shadow agree.
void pixel_stage() {
    vec3 forward = -io.camera[2], to_point = io.position - io.camera[3];
    vec3 direction = io.orthographic > 0.0 ? forward : to_point;
    vec2 pixel = 2.0 * io.half_size / io.viewport * (io.orthographic > 0.0 ? 1.0 : dot(to_point, forward));
    mat2x3 to_steps = mat2x3(cross(io.edge_v, direction), cross(direction, io.edge_u));
    pixel /= dot(io.edge_u, to_steps[0]);
    io.pixel_right = io.camera[0] * to_steps * pixel.x;
    io.pixel_down = io.camera[1] * to_steps * (godot_3 ? pixel.y : -pixel.y);
}

void store_opacity() {
    float alpha = has_scissor ? float(ALPHA >= ALPHA_SCISSOR_THRESHOLD) : clamp(ALPHA, 0.0, 1.0);
    io.coverage = discarded ? 0.0 : blend_premul_alpha ? clamp(PREMUL_ALPHA_FACTOR, 0.0, 1.0) : alpha;
    io.hides = discarded || blend_add ? 0.0 : alpha;
    io.blends = blend_add || blend_premul_alpha || (!has_scissor && ALPHA != 1.0);
}

// Clamping also turns what is not a number into the lower bound.
void store_surface(vec3 smooth_normal) {
    io.emission = clamp(unshaded ? ALBEDO : EMISSION, 0.0, 65504.0);
    io.has_relief = false;
    if (unshaded) return;
    vec3 albedo = clamp(ALBEDO, 0.0, 1.0);
    io.albedo = albedo;
    io.metallic = clamp(METALLIC, 0.0, 1.0);
    io.metal = albedo * io.metallic;
    io.roughness = clamp(ROUGHNESS, 0.0, 1.0);
    io.reflectance = specular_disabled ? 0.0 : clamp(0.16 * SPECULAR * SPECULAR, 0.0, 1.0);
    io.sheen = clamp(RIM * mix(vec3(1), albedo, RIM_TINT), 0.0, 1.0);
    io.backlight = albedo * clamp(BACKLIGHT, 0.0, 1.0);
    io.clearcoat = clamp(CLEARCOAT, 0.0, 1.0);
    // Godot's varnish has an alpha from 0.001 to 0.1.
    io.clearcoat_roughness = sqrt(mix(0.001, 0.1, clamp(godot_3 ? 1.0 - CLEARCOAT_GLOSS : CLEARCOAT_ROUGHNESS, 0.0, 1.0)));
    io.anisotropy = clamp(abs(ANISOTROPY), 0.0, 1.0);
    vec2 flow = ANISOTROPY < 0.0 ? vec2(-ANISOTROPY_FLOW.y, ANISOTROPY_FLOW.x) : ANISOTROPY_FLOW;
    io.grain = mat3(INV_VIEW_MATRIX) * (TANGENT * flow.x + BINORMAL * flow.y);

    if (has_normal_map) {
        vec2 tilt = NORMAL_MAP.xy * 2.0 - 1.0;
        vec3 mapped = TANGENT * tilt.x + BINORMAL * tilt.y + NORMAL * sqrt(max(1.0 - dot(tilt, tilt), 0.0));
        NORMAL = mix(NORMAL, mapped, NORMAL_MAP_DEPTH);
    }
    io.has_relief = NORMAL != smooth_normal;
    io.normal = mat3(INV_VIEW_MATRIX) * NORMAL;
}

// Godot 4 leaves a direction as short as it comes out between a triangle's corners.
vec3 blended(vec3 direction) { return godot_3 ? normalize(direction) : direction; }

void fragment_stage() {
    load_varyings();
    mat3 to_view = mat3(VIEW_MATRIX);
    FRONT_FACING = io.side > 0.0;
    VERTEX = LIGHT_VERTEX = (VIEW_MATRIX * vec4(io.position, 1)).xyz;
    VIEW = to_view * io.view;
    NORMAL = to_view * blended(io.normal) * io.side;
    TANGENT = to_view * blended(io.tangent);
    BINORMAL = to_view * blended(io.binormal);
    vec4 clip = PROJECTION_MATRIX * vec4(VERTEX, 1);
    SCREEN_UV = clip.xy / clip.w * 0.5 + 0.5;
    FRAGCOORD = vec4(floor(SCREEN_UV * io.viewport) + 0.5, clip.z / clip.w, 1.0 / clip.w);
    if (godot_3) FRAGCOORD.z = FRAGCOORD.z * 0.5 + 0.5;
    vec3 smooth_normal = NORMAL;

    run_fragment();

    store_opacity();
    store_surface(smooth_normal);
}

// In the order of `Stage`.
void main() {
    set_scene();
    if (io.stage == 0) set_defaults();
    if (io.stage == 1) vertex_stage();
    if (io.stage == 2) pixel_stage();
    if (io.stage == 3) fragment_stage();
}
