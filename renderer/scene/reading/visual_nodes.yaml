# What the nodes of Godot's visual shaders compute, by class without "VisualShaderNode".
#
# in       Each input's type and, unless the file saves another, its value when nothing is linked to it.
# out      Each output's type.
# code     The first output, from the inputs @0, @1 and so on; `others` has the rest. A list is chosen from by the
#          property `by`, or else `operator`; a number after a property's name is its default.
# for_...  Takes the place of `code` where T starts with that.
# flag     A property that is @f, as true or false.
# types    T, and then S, in the above, chosen by the property `typed_by`, or else `op_type`.
# sampler  The prefix and type of the uniform @s that holds the node's texture, and hints for it.
# global   Declarations, made once; `vertex` is what they need at the start of vertex().
shared:
  - &vectors [vec2, vec3, vec4]
  - &floats [float, vec2, vec3, vec4]
  - &mixed [float float, vec2 vec2, vec2 float, vec3 vec3, vec3 float, vec4 vec4, vec4 float]
  - &any [float, int, uint, vec2, vec3, vec4, bool, mat4]
  - &whole_operators ["@0 + @1", "@0 - @1", "@0 * @1", "@0 / @1", "@0 % @1", "max(@0, @1)", "min(@0, @1)", "@0 & @1",
                      "@0 | @1", "@0 ^ @1", "@0 << @1", "@0 >> @1"]
  - &depth "uniform sampler2D depth_texture_of_nodes : hint_depth_texture;"

inputs:
  float: [time, exposure, roughness, point_size, clip_space_far]
  int: [instance_id, vertex_id, view_index, view_mono_left, view_right]
  uint: [camera_visible_layers]
  bool: [front_facing, output_is_srgb, in_shadow_pass]
  vec2: [uv, uv2, screen_uv, viewport_size, point_coord]
  vec3: [vertex, normal, tangent, binormal, view, light_vertex, eye_offset, node_position_world, node_position_view,
         camera_position_world, camera_direction_world]
  vec4: [color, fragcoord, instance_custom, custom0, custom1, custom2, custom3]
  mat4: [model_matrix, modelview_matrix, view_matrix, inv_view_matrix, projection_matrix, inv_projection_matrix]

outputs:
  vertex: [vec3 VERTEX, vec3 NORMAL, vec3 TANGENT, vec3 BINORMAL, vec2 UV, vec2 UV2, vec3 COLOR.rgb, float COLOR.a,
           float ROUGHNESS, float POINT_SIZE, mat4 MODELVIEW_MATRIX]
  fragment: [vec3 ALBEDO, float ALPHA, float METALLIC, float ROUGHNESS, float SPECULAR, vec3 EMISSION, float AO,
             float AO_LIGHT_AFFECT, vec3 NORMAL, vec3 NORMAL_MAP, float NORMAL_MAP_DEPTH, float RIM, float RIM_TINT,
             float CLEARCOAT, float CLEARCOAT_ROUGHNESS, float ANISOTROPY, vec2 ANISOTROPY_FLOW, float SSS_STRENGTH,
             vec3 BACKLIGHT, float ALPHA_SCISSOR_THRESHOLD, float ALPHA_HASH_SCALE, float ALPHA_ANTIALIASING_EDGE,
             vec2 ALPHA_TEXTURE_COORDINATE, float DEPTH, vec3 BENT_NORMAL_MAP]

modes:
  blend: [mix, add, sub, mul, premul_alpha]
  depth_test: [default, disabled, inverted]
  cull: [back, front, disabled]
  diffuse: [lambert, lambert_wrap, burley, toon]
  specular: [schlick_ggx, toon, disabled]

# Of ports and of varyings, by number.
port_types: [float, int, uint, vec2, vec3, vec4, bool, mat4, sampler2D]

# Of NAMEConstant and NAMEParameter: the type, and the value that is not saved.
values:
  Boolean: bool false
  Color: vec4 1.0
  Float: float 0.0
  Int: int 0
  UInt: uint 0
  Transform: mat4 1.0
  Vec2: vec2 0.0
  Vec3: vec3 0.0
  Vec4: vec4 0.0

samplers:
  Texture2DParameter: sampler2D
  TextureParameterTriplanar: sampler2D
  Texture2DArrayParameter: sampler2DArray
  Texture3DParameter: sampler3D
  CubemapParameter: samplerCube

sampler_hints:
  texture_type: ["", source_color, hint_normal, hint_anisotropy]
  color_default: ["", hint_default_black, hint_default_transparent]
  texture_filter: ["", filter_nearest, filter_linear, filter_nearest_mipmap, filter_linear_mipmap,
                   filter_nearest_mipmap_anisotropic, filter_linear_mipmap_anisotropic]
  texture_repeat: ["", repeat_enable, repeat_disable]
  texture_source: ["", hint_screen_texture, hint_depth_texture, hint_normal_roughness_texture]

nodes:
  FloatOp:
    in: [float 0, float 0]
    out: [float]
    code: ["@0 + @1", "@0 - @1", "@0 * @1", "@0 / @1", "mod(@0, @1)", "pow(@0, @1)", "max(@0, @1)", "min(@0, @1)",
           "atan(@0, @1)", "step(@0, @1)"]
  IntOp: {in: [int 0, int 0], out: [int], code: *whole_operators}
  UIntOp: {in: [uint 0, uint 0], out: [uint], code: *whole_operators}
  VectorOp:
    types: *vectors
    typed_by: op_type 1
    in: [T 0, T 0]
    out: [T]
    code: ["@0 + @1", "@0 - @1", "@0 * @1", "@0 / @1", "mod(@0, @1)", "pow(@0, @1)", "max(@0, @1)", "min(@0, @1)",
           "cross(@0, @1)", "atan(@0, @1)", "reflect(@0, @1)", "step(@0, @1)"]
  ColorOp:
    in: [vec3 0, vec3 0]
    out: [vec3]
    code: ["1.0 - (1.0 - @0) * (1.0 - @1)", "abs(@0 - @1)", "min(@0, @1)", "max(@0, @1)",
           "mix(2.0 * @0 * @1, 1.0 - 2.0 * (1.0 - @0) * (1.0 - @1), step(0.5, @0))", "@0 / (1.0 - @1)",
           "1.0 - (1.0 - @0) / @1", "mix(@0 * (@1 + 0.5), 1.0 - (1.0 - @0) * (1.5 - @1), step(0.5, @0))",
           "mix(2.0 * @0 * @1, 1.0 - (1.0 - @0) * (2.0 - 2.0 * @1), step(0.5, @0))"]
  TransformOp:
    in: [mat4 1, mat4 1]
    out: [mat4]
    code: ["@0 * @1", "@1 * @0", "matrixCompMult(@0, @1)", "matrixCompMult(@0, @1)", "@0 + @1", "@0 - @1", "@1 - @0",
           "@0 / @1", "@1 / @0"]
  TransformVecMult:
    in: [mat4 1, vec3 0]
    out: [vec3]
    code: ["(@0 * vec4(@1, 1)).xyz", "(vec4(@1, 1) * @0).xyz", "(@0 * vec4(@1, 0)).xyz", "(vec4(@1, 0) * @0).xyz"]

  FloatFunc:
    by: function 13
    in: [float 0]
    out: [float]
    code: [sin(@0), cos(@0), tan(@0), asin(@0), acos(@0), atan(@0), sinh(@0), cosh(@0), tanh(@0), log(@0), exp(@0),
           sqrt(@0), abs(@0), sign(@0), floor(@0), round(@0), ceil(@0), fract(@0), "clamp(@0, 0.0, 1.0)", -@0, acosh(@0),
           asinh(@0), atanh(@0), degrees(@0), exp2(@0), inversesqrt(@0), log2(@0), radians(@0), 1.0 / @0, roundEven(@0),
           trunc(@0), 1.0 - @0]
  IntFunc: {by: function 2, in: [int 0], out: [int], code: [abs(@0), -@0, sign(@0), ~@0]}
  UIntFunc: {by: function, in: [uint 0], out: [uint], code: [-@0, ~@0]}
  VectorFunc:
    types: *vectors
    typed_by: op_type 1
    by: function
    in: [T 0]
    out: [T]
    code: [normalize(@0), "clamp(@0, 0.0, 1.0)", -@0, 1.0 / @0, abs(@0), acos(@0), acosh(@0), asin(@0), asinh(@0),
           atan(@0), atanh(@0), ceil(@0), cos(@0), cosh(@0), degrees(@0), exp(@0), exp2(@0), floor(@0), fract(@0),
           inversesqrt(@0), log(@0), log2(@0), radians(@0), round(@0), roundEven(@0), sign(@0), sin(@0), sinh(@0),
           sqrt(@0), tan(@0), tanh(@0), trunc(@0), 1.0 - @0]
  ColorFunc:
    by: function
    in: [vec3 0]
    out: [vec3]
    global: |
      vec3 hsv_of_color(vec3 c) {
        float high = max(c.r, max(c.g, c.b)), span = high - min(c.r, min(c.g, c.b));
        vec2 sector = high == c.r ? vec2(0, c.g - c.b) : high == c.g ? vec2(2, c.b - c.r) : vec2(4, c.r - c.g);
        return vec3(fract((sector.x + sector.y / (span + 1e-10)) / 6.0), span / (high + 1e-10), high);
      }
    code: ["vec3(max(@0.r, max(@0.g, @0.b)))",
           "@0.z * mix(vec3(1), clamp(abs(6.0 * fract(@0.x + vec3(3, 2, 1) / 3.0) - 3.0) - 1.0, 0.0, 1.0), @0.y)",
           hsv_of_color(@0), "@0 * mat3(vec3(0.393, 0.769, 0.189), vec3(0.349, 0.686, 0.168), vec3(0.272, 0.534, 0.131))",
           "mix(1.055 * pow(clamp(@0, 0.0, 1.0), vec3(1.0 / 2.4)) - 0.055, 12.92 * max(@0, 0.0), lessThan(@0, vec3(0.0031308)))",
           "mix(pow((@0 + 0.055) / 1.055, vec3(2.4)), @0 / 12.92, lessThan(@0, vec3(0.04045)))"]
  TransformFunc: {by: function, in: [mat4 1], out: [mat4], code: [inverse(@0), transpose(@0)]}
  DerivativeFunc: {types: *floats, by: function, in: [T 0], out: [T], code: [fwidth(@0), dFdx(@0), dFdy(@0)]}
  UVFunc: {by: function, in: [vec2 UV, vec2 1, vec2 0], out: [vec2], code: ["@2 * @1 + @0", "(@0 - @2) * @1 + @2"]}
  UVPolarCoord:
    in: [vec2 UV, vec2 0.5, float 1, float 1]
    out: [vec2]
    code: vec2(2.0 * distance(@0, @1) * @2, atan(@0.y - @1.y, @0.x - @1.x) / TAU * @3)

  Clamp: {types: *any, in: [T 0, T 0, T 1], out: [T], code: "clamp(@0, @1, @2)"}
  Mix: {types: *mixed, in: [T 0, T 1, S 0.5], out: [T], code: "mix(@0, @1, @2)"}
  Step: {types: *mixed, in: [S 0, T 0], out: [T], code: "step(@0, @1)"}
  SmoothStep: {types: *mixed, in: [S 0, S 1, T 0.5], out: [T], code: "smoothstep(@0, @1, @2)"}
  Remap: {types: *mixed, in: [T 0, S 0, S 1, S 0, S 1], out: [T], code: "@3 + (@4 - @3) * ((@0 - @1) / (@2 - @1))"}
  MultiplyAdd: {types: *floats, in: [T 0, T 1, T 0], out: [T], code: "@0 * @1 + @2"}
  RandomRange:
    in: [vec3 1, float 0, float 1]
    out: [float]
    code: mix(@1, @2, 2.0 * fract(fract(dot(@0, vec3(127.1, 311.7, -53.7))) * 4375.55) - 1.0)

  DotProduct: {in: [vec3 0, vec3 0], out: [float], code: "dot(@0, @1)"}
  VectorLen: {types: *vectors, typed_by: op_type 1, in: [T 0], out: [float], code: length(@0)}
  VectorDistance: {types: *vectors, typed_by: op_type 1, in: [T 0, T 0], out: [float], code: "distance(@0, @1)"}
  VectorRefract: {types: *vectors, typed_by: op_type 1, in: [T 0, T 0, float 0], out: [T], code: "refract(@0, @1, @2)"}
  FaceForward: {types: *vectors, typed_by: op_type 1, in: [T 0, T 0, T 0], out: [T], code: "faceforward(@0, @1, @2)"}
  VectorCompose:
    types: *vectors
    typed_by: op_type 1
    in: [float 0, float 0, float 0, float 0]
    out: [T]
    code: T(vec4(@0, @1, @2, @3))
  VectorDecompose: {in: [vec4 0], out: [float, float, float, float], code: "@0.x", others: ["@0.y", "@0.z", "@0.w"]}
  Determinant: {in: [mat4 1], out: [float], code: determinant(@0)}
  OuterProduct: {in: [vec3 0, vec3 0], out: [mat4], code: "outerProduct(vec4(@0, 0), vec4(@1, 0))"}
  TransformCompose:
    in: [vec3 0, vec3 0, vec3 0, vec3 0]
    out: [mat4]
    code: mat4(vec4(@0, 0), vec4(@1, 0), vec4(@2, 0), vec4(@3, 1))
  TransformDecompose:
    in: [mat4 1]
    out: [vec3, vec3, vec3, vec3]
    code: "@0[0].xyz"
    others: ["@0[1].xyz", "@0[2].xyz", "@0[3].xyz"]
  RotationByAxis:
    in: [vec3 0, float 0, vec3 0]
    out: [vec3, mat4]
    global: |
      mat3 turn_about_axis(vec3 a, float angle) {
        mat3 across = mat3(vec3(0, a.z, -a.y), vec3(-a.z, 0, a.x), vec3(a.y, -a.x, 0));
        return mat3(cos(angle)) + sin(angle) * across + (1.0 - cos(angle)) * outerProduct(a, a);
      }
    code: turn_about_axis(normalize(@2), @1) * @0
    others: ["mat4(transpose(turn_about_axis(normalize(@2), @1)))"]

  If:
    in: [float 0, float 0, float 0.00001, vec3 0, vec3 0, vec3 0]
    out: [vec3]
    code: "abs(@0 - @1) < @2 ? @3 : @0 < @1 ? @5 : @4"
  Switch: {types: *any, in: [bool false, T 1, T 0], out: [T], code: "@0 ? @1 : @2"}
  Is: {by: function, in: [float 0], out: [bool], code: [isinf(@0), isnan(@0)]}
  Compare:
    typed_by: type
    types: [float, int, uint, vec2, vec3, vec4, bool, mat4]
    by: function
    in: [T 0, T 0, float 0.00001]
    out: [bool]
    code: ["@0 == @1", "@0 != @1", "@0 > @1", "@0 >= @1", "@0 < @1", "@0 <= @1"]
    for_float: ["abs(@0 - @1) < @2", "abs(@0 - @1) >= @2", "@0 > @1", "@0 >= @1", "@0 < @1", "@0 <= @1"]
    global: |
      bool holds_for(bvec2 parts, bool is_any) { return is_any ? any(parts) : all(parts); }
      bool holds_for(bvec3 parts, bool is_any) { return is_any ? any(parts) : all(parts); }
      bool holds_for(bvec4 parts, bool is_any) { return is_any ? any(parts) : all(parts); }
    flag: condition
    for_vec: ["holds_for(equal(@0, @1), @f)", "holds_for(notEqual(@0, @1), @f)", "holds_for(greaterThan(@0, @1), @f)",
              "holds_for(greaterThanEqual(@0, @1), @f)", "holds_for(lessThan(@0, @1), @f)",
              "holds_for(lessThanEqual(@0, @1), @f)"]
  Reroute: {types: *any, typed_by: port_type, in: [T 0], out: [T], code: "@0"}

  Fresnel:
    in: [vec3 NORMAL, vec3 VIEW, bool false, float 1]
    out: [float]
    code: "pow(abs(float(!@2) - clamp(dot(@0, @1), 0.0, 1.0)), @3)"
  DistanceFade: {in: [float 0, float 10], out: [float], code: "smoothstep(@0, @1, length(VERTEX))"}
  Billboard:
    by: billboard_type 1
    out: [mat4]
    global: |
      mat4 facing_camera(mat3 axes, mat4 model, bool keeps_scale) {
        vec3 scale = keeps_scale ? vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz)) : vec3(1);
        return mat4(vec4(axes[0] * scale.x, 0), vec4(axes[1] * scale.y, 0), vec4(axes[2] * scale.z, 0), model[3]);
      }
      mat3 upright_axes(vec3 right, vec3 up) { return mat3(right, normalize(up), normalize(cross(right, up))); }
    flag: keep_scale
    code: [mat4(1), "VIEW_MATRIX * facing_camera(mat3(INV_VIEW_MATRIX), MODEL_MATRIX, @f)",
           "VIEW_MATRIX * facing_camera(upright_axes(INV_VIEW_MATRIX[0].xyz, MODEL_MATRIX[1].xyz), MODEL_MATRIX, @f)",
           "VIEW_MATRIX * facing_camera(mat3(INV_VIEW_MATRIX), MODEL_MATRIX, false)"]

  # With something linked to the second input, texture() becomes textureLod() at that level.
  Texture:
    sampler: tex sampler2D
    by: source
    in: [vec2 UV, float 0, sampler2D]
    out: [vec4]
    global: *depth
    code: ["texture(@s, @0)", &screen "texture(depth_texture_of_nodes, @0)", vec4(0), vec4(0), *screen, "texture(@2, @0)",
           *screen, *screen]
  Cubemap:
    sampler: cube samplerCube
    by: source
    in: ["vec3 vec3(UV, 0)", float 0, sampler]
    out: [vec4]
    code: ["texture(@s, @0)", "texture(@2, @0)"]
  Texture3D:
    sampler: tex3d sampler3D
    by: source
    in: ["vec3 vec3(UV, 0)", float 0, sampler]
    out: [vec4]
    code: ["texture(@s, @0)", "texture(@2, @0)"]
  Texture2DArray:
    sampler: tex3d sampler2DArray
    by: source
    in: ["vec3 vec3(UV, 0)", float 0, sampler]
    out: [vec4]
    code: ["texture(@s, @0)", "texture(@2, @0)"]
  CurveTexture: {sampler: curve sampler2D repeat_disable, in: [float 0], out: [float], code: "texture(@s, vec2(@0)).r"}
  CurveXYZTexture: {sampler: curve3d sampler2D, in: [float 0], out: [vec3], code: "texture(@s, vec2(@0)).rgb"}
  TextureParameterTriplanar:
    in: [vec3 triplanar_power_normal, vec3 triplanar_pos]
    out: [vec4, sampler2D]
    global: |
      uniform vec3 triplanar_scale = vec3(1);
      uniform vec3 triplanar_offset;
      uniform float triplanar_sharpness = 0.5;
      varying vec3 triplanar_power_normal;
      varying vec3 triplanar_pos;
    vertex: |
      triplanar_power_normal = pow(abs(NORMAL), vec3(triplanar_sharpness));
      triplanar_power_normal /= dot(triplanar_power_normal, vec3(1));
      triplanar_pos = (VERTEX * triplanar_scale + triplanar_offset) * vec3(1, -1, 1);
    code: texture(@s, @1.xy) * @0.z + texture(@s, @1.xz) * @0.y + texture(@s, vec2(-@1.z, @1.y)) * @0.x
    others: ["@s"]

  # These read the screen, which is all that matters of them here.
  LinearSceneDepth: {global: *depth, out: [float], code: &behind "texture(depth_texture_of_nodes, SCREEN_UV).r"}
  ProximityFade: {global: *depth, out: [float], code: *behind}
  WorldPositionFromDepth: {global: *depth, out: [float], code: *behind}
  ScreenNormalWorldSpace: {global: *depth, out: [float], code: *behind}
