# Damp moss, with a paler fuzz at grazing angles.
color: "#405c1c"
roughness: 0.95
specular: 0.2
sheen_color: "#8fae48"
sheen_roughness: 0.6
