# Burns across the object, with flames, smoke, sparks and flakes of char. `turntable --dissolve` uses it.
dissolve:
  pattern: ragged
  progress: 0.42
  direction: [-1, -0.25, -0.25]
  border_color: "#ff7410"
  core_color: "#ffd070"
  emission_intensity: 3.5
  raggedness: 0.3
  ramp_width: 0.024
  char_width: 0.13
  embers: 950
  ember_size: 0.0016
  flakes: 260
  smoke: 24
  flames: 56
  flame_height: 0.16
  drift: [0.34, 0.3, 0]
  turbulence: 0.12
  lifetime: 0.75
