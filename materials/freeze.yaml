# A feathered front that leaves cracked ice, shards and icicles. `turntable --frost` uses it.
frost:
  pattern: crust
  direction: [-1, -0.45, 0]
  frost_scale: 21
  frost_color: "#eaf6ff"
  film_color: "#48b0f5"
  film_opacity: 1
  edge_glow_color: "#6fdcff"
  emission: 1
  powder: 0.01
  cracks: 1
  roughness: 0.22
  crystals: 7000
  crystal_length: 0.01
  crystal_edges: 0.97
  icicles: 100
  icicle_length: 0.1
  shards: 190
  shard_length: 0.075
  glints: 1200
  mist: 32
  motes: 700
