# Ice, feathers, crystals and icicles that sweep across the object. `turntable --frost` uses it.
frost:
  pattern: crust
  direction: [-1, -0.25, -0.05]
  frost_scale: 14
  frost_color: "#eaf6ff"
  film_color: "#48aef0"
  film_opacity: 1
  edge_glow_color: "#62ccff"
  emission: 1
  powder: 0.08
  cracks: 1
  roughness: 0.35
  crystals: 7000
  crystal_length: 0.01
  crystal_edges: 0.92
  icicles: 90
  shards: 140
  glints: 1800
  mist: 26
  motes: 700
