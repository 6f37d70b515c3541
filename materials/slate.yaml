# A dark, softly reflecting floor.
color: "#43454b"
roughness: 0.45
specular: 0.4
