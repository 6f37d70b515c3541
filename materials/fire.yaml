# Burns across the object, with flames, smoke, sparks and flakes of char. `turntable --dissolve` uses it.
dissolve:
  pattern: ragged
  progress: 0.39
  direction: [-1, -0.42, -0.2]
  border_color: "#ff7800"
  core_color: "#ffd040"
  emission_intensity: 3.5
  spill: 4
  raggedness: 0.3
  ramp_width: 0.024
  char_width: 0.13
  embers: 950
  ember_size: 0.0016
  flakes: 320
  flake_size: 0.012
  smoke: 30
  flames: 60
  flame_height: 0.135
  drift: [0.34, 0.3, 0]
  turbulence: 0.12
  lifetime: 0.75
