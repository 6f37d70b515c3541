# Burns away along an amber edge. 
dissolve:
  border_color: "#ffa608"
  emission_intensity: 1.8
