# A dark, softly reflecting floor.
color: "#2b303b"
roughness: 0.38
specular: 0.6
