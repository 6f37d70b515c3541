# Cushions of moss that creep up from the ground.
frost:
  pattern: crust
  direction: [0, 1, 0]
  frost_color: "#6f9628"
  film_color: "#2f4a14"
  film_opacity: 1
  emission: 0
  raggedness: 0.7
  powder: 0.35
  feathers: 0
  patchiness: 0.42
  relief: 1.2
  roughness: 1
  crystals: 60000
  crystal_length: 0.013
  crystal_edges: 0.1
