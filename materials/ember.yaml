# Burns away along an orange edge. `turntable --dissolve` uses it.
dissolve:
  border_color: "#ff6a14"
  emission_intensity: 6
