# Fades away from the top along a violet edge.
dissolve:
  up: false
  border_color: "#9a55ff"
  emission_intensity: 3
