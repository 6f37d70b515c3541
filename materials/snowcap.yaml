# Snow that lies only where it could fall.
frost:
  pattern: crust
  frost_color: "#f4f8fd"
  film_opacity: 0.3
  emission: 0
  raggedness: 0.12
  powder: 0.9
  feathers: 0
  settling: 1
  relief: 0.4
  roughness: 0.8
  crystals: 30000
  crystal_shape: clump
  crystal_length: 0.008
  crystal_edges: 0
  glints: 1500
