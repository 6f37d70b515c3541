# Polished gold.
color: {linear: [1, 0.77, 0.34]}
metallic: 1
roughness: 0.2
