# Burns across the object, with flames, sparks and flakes of char. `turntable --dissolve` uses it.
dissolve:
  pattern: ragged
  progress: 0.37
  direction: [-1, -0.3, -0.25]
  border_color: "#ff6a10"
  core_color: "#ffd98c"
  emission_intensity: 4
  raggedness: 0.3
  char_width: 0.08
  embers: 1100
  ember_size: 0.0017
  flakes: 260
  flames: 110
  flame_height: 0.11
  drift: [0.3, 0.22, 0]
