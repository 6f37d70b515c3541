# Burns across the object, with flames, smoke, sparks and flakes of char. `turntable --dissolve` uses it.
dissolve:
  pattern: ragged
  progress: 0.42
  direction: [-1, -0.25, -0.25]
  border_color: "#ff7410"
  core_color: "#ffd070"
  emission_intensity: 4
  raggedness: 0.3
  ramp_width: 0.03
  char_width: 0.13
  embers: 1200
  ember_size: 0.0016
  flakes: 160
  smoke: 24
  flames: 64
  flame_height: 0.16
  drift: [0.48, 0.28, 0]
  turbulence: 0.1
  lifetime: 0.75
