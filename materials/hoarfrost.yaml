# White feathers, drawn on the surface and standing out from its edges.
frost:
  pattern: crust
  direction: [-1, -0.45, 0]
  frost_color: "#f0f8ff"
  film_color: "#6fb8ee"
  film_opacity: 1
  emission: 0.35
  powder: 0.24
  crystals: 22000
  crystal_length: 0.018
  crystal_edges: 0.82
  glints: 1500
