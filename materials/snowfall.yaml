# Snow settles from the top down. Nothing vanishes and nothing glows.
dissolve:
  up: false
  blend_texture: snow
  border_color: "#c5d3e2"
  emission_intensity: 0
