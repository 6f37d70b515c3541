# A fine, sparkling dust that lets the colours below show.
frost:
  pattern: crust
  frost_color: "#ffffff"
  film_opacity: 0.3
  emission: 0
  direction: [-1, -0.45, 0]
  powder: 0.27
  feathers: 0
  frost_scale: 18
  relief: 1
  crystals: 40000
  crystal_shape: needle
  crystal_length: 0.006
  crystal_edges: 0.6
  glints: 5000
