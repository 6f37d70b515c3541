# Feathery white frost over a thin blue film. `turntable --frost` uses it.
frost:
  frost_color: "#e4f3ff"
  film_color: "#99c7f2"
  film_opacity: 0.2
  edge_glow_color: "#8cd9ff"
  emission: 0.6
