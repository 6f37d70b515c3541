# Snow settles from the top down. Nothing vanishes and nothing glows.
dissolve:
  up: false
  blend_texture: snow
  border_color: "#d9dfe6"
  emission_intensity: 0
