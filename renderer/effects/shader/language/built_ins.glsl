// What Godot declares for a spatial shader. The names in capitals are the ones that a shader sees.

// How the stages in stages.glsl get their inputs and leave their outputs. Directions and points are in the world, but
// for the mesh's own, which the vertex stage starts from.
layout(binding = 0) buffer Engine {
    int stage;
    float time, orthographic;
    vec2 viewport, half_size, shift;
    mat4x3 camera, model;

    int vertex_id;
    vec3 position, normal, tangent, binormal;
    float handedness;
    vec2 uv, uv2;
    vec4 color;
    vec3 unmoved_vertex, moved_vertex;
    bool turns, projects;

    vec3 edge_u, edge_v;
    vec2 pixel_right, pixel_down;

    vec3 view;
    float side;
    float coverage, hides, metallic, roughness, reflectance, clearcoat, clearcoat_roughness, anisotropy;
    vec3 emission, albedo, metal, sheen, backlight, grain;
    bool has_relief, blends;
} io;

const float PI = 3.14159265359, TAU = 6.28318530718, E = 2.71828182846, CLIP_SPACE_FAR = 0.0;
const bool OUTPUT_IS_SRGB = false, IN_SHADOW_PASS = false;
const int INSTANCE_ID = 0, VIEW_INDEX = 0, VIEW_MONO_LEFT = 0, VIEW_RIGHT = 1;
const uint CAMERA_VISIBLE_LAYERS = 0xfffffu;
const float EXPOSURE = 1.0;
const vec2 POINT_COORD = vec2(0.5);
const vec3 EYE_OFFSET = vec3(0);
const vec4 INSTANCE_CUSTOM = vec4(0), CUSTOM0 = vec4(0), CUSTOM1 = vec4(0), CUSTOM2 = vec4(0), CUSTOM3 = vec4(0);

float TIME;
int VERTEX_ID;
bool FRONT_FACING;
vec2 UV, UV2, SCREEN_UV, VIEWPORT_SIZE;
vec3 VERTEX, NORMAL, TANGENT, BINORMAL, VIEW, LIGHT_VERTEX;
vec3 NODE_POSITION_WORLD, NODE_POSITION_VIEW, CAMERA_POSITION_WORLD, CAMERA_DIRECTION_WORLD;
vec4 COLOR, FRAGCOORD;
mat3 MODEL_NORMAL_MATRIX, MODELVIEW_NORMAL_MATRIX;
mat4 MODEL_MATRIX, VIEW_MATRIX, INV_VIEW_MATRIX, MODELVIEW_MATRIX, PROJECTION_MATRIX, INV_PROJECTION_MATRIX;

bool discarded = false;
float ALPHA = 1.0, ALPHA_SCISSOR_THRESHOLD = 1.0, PREMUL_ALPHA_FACTOR = 1.0;
float METALLIC = 0.0, ROUGHNESS = 1.0, SPECULAR = 0.5, NORMAL_MAP_DEPTH = 1.0, RIM = 0.0, RIM_TINT = 0.0;
float CLEARCOAT = 0.0, CLEARCOAT_ROUGHNESS = 0.0, CLEARCOAT_GLOSS = 0.0, ANISOTROPY = 0.0;
vec2 ANISOTROPY_FLOW = vec2(1, 0);
vec3 ALBEDO = vec3(1), EMISSION = vec3(0), BACKLIGHT = vec3(0), NORMAL_MAP = vec3(0.5);

// These stand in for light that is traced here, or steer the rasteriser.
float AO = 1.0, AO_LIGHT_AFFECT = 0.0, SSS_STRENGTH = 0.0, SSS_TRANSMITTANCE_DEPTH = 0.0, SSS_TRANSMITTANCE_BOOST = 0.0;
float ALPHA_HASH_SCALE = 1.0, ALPHA_ANTIALIASING_EDGE = 0.0, POINT_SIZE = 1.0, Z_CLIP_SCALE = 1.0;
vec2 ALPHA_TEXTURE_COORDINATE = vec2(0);
vec3 BENT_NORMAL_MAP = vec3(0.5);
vec4 SSS_TRANSMITTANCE_COLOR = vec4(0), RADIANCE = vec4(0), IRRADIANCE = vec4(0);

#define MAIN_CAM_INV_VIEW_MATRIX INV_VIEW_MATRIX

// Godot 3's names.
#define WORLD_MATRIX MODEL_MATRIX
#define CAMERA_MATRIX INV_VIEW_MATRIX
#define INV_CAMERA_MATRIX VIEW_MATRIX
#define NORMALMAP NORMAL_MAP
#define NORMALMAP_DEPTH NORMAL_MAP_DEPTH
#define ALPHA_SCISSOR ALPHA_SCISSOR_THRESHOLD
#define TRANSMISSION BACKLIGHT
