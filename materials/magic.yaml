# Melts into violet light .
dissolve:
  pattern: ragged
  progress: 0.39
  direction: [-1, -0.6, -0.2]
  border_color: "#9a4dff"
  core_color: "#8ff0ff"
  emission_intensity: 4
  raggedness: 0.3
  noise_uv_scale: 0.7
  ramp_width: 0.05
  char_width: 0.05
  char_color: "#1a0c33"
  veins: 0.6
  embers: 2200
  ember_size: 0.0026
  smoke: 16
  lifetime: 1.5
  drift: [0.2, 0.3, 0]
  turbulence: 0.16
