# A cold glow on the silhouette only.
frost:
  rim_only: 1
  frost_color: "#c8f0ff"
  film_color: "#58b4ff"
  film_opacity: 0.45
  edge_glow_color: "#4fd2ff"
  emission: 2.5
