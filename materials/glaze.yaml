# Freezing rain: a glossy coat from the top down, hung with icicles.
frost:
  pattern: crust
  direction: [-0.6, -1, 0]
  film_color: "#7ccaf5"
  film_opacity: 0.8
  emission: 0.5
  raggedness: 0.2
  powder: 0
  feathers: 0
  frost_scale: 7
  relief: 0.9
  roughness: 0.25
  icicles: 260
  icicle_length: 0.09
  glints: 500
