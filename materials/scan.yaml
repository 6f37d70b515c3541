# A digital scan that takes the object away in cubes, from the top.
dissolve:
  pattern: ragged
  progress: 0.39
  up: false
  border_color: "#18d8ff"
  core_color: "#b8fbff"
  emission_intensity: 1.6
  cell_size: 0.028
  raggedness: 0.13
  ramp_width: 0.035
  char_width: 0.13
  char_color: "#06202c"
  embers: 420
  ember_size: 0.008
  lifetime: 0.7
  drift: [0, 0.25, 0]
  turbulence: 0
