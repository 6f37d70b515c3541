# Feathery white frost over a thin blue film. 
frost:
  frost_color: "#eef7ff"
  film_color: "#7cbcf2"
  film_opacity: 0.26
  edge_glow_color: "#8cd9ff"
  emission: 0.8
