# Fresh snow: nearly white, a little blue, matte.
color: "#f1f6fc"
roughness: 0.75
specular: 0.5
