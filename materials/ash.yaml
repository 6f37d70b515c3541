# Smoulders to grey, and blows away in flakes.
dissolve:
  pattern: ragged
  progress: 0.39
  direction: [-1, -0.55, -0.2]
  border_color: "#ff5a14"
  core_color: "#ff8a30"
  emission_intensity: 0.9
  raggedness: 0.45
  noise_uv_scale: 1.6
  ramp_width: 0.012
  char_width: 0.2
  char_color: "#6e6b69"
  veins: 0.35
  embers: 120
  flakes: 4500
  flake_size: 0.008
  smoke: 14
  lifetime: 1.2
  drift: [0.55, 0.12, 0]
