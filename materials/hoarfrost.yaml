# Feathers, crystals and icicles that sweep across the object. `turntable --frost` uses it.
frost:
  pattern: crust
  direction: [-1, -0.3, 0.1]
  frost_scale: 11
  frost_color: "#eaf6ff"
  film_color: "#4fb0f0"
  film_opacity: 1
  edge_glow_color: "#4fc8ff"
  emission: 1
  powder: 0.12
  feathers: 0.8
  roughness: 0.35
  crystals: 12000
  crystal_length: 0.014
  crystal_edges: 0.88
  icicles: 110
  glints: 1800
