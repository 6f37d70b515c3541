# Burns away along an amber edge. `turntable --dissolve` uses it.
dissolve:
  border_color: "#ffa608"
  emission_intensity: 1.8
