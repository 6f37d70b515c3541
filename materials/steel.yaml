# Polished steel.
color: {linear: [0.56, 0.57, 0.59]}
metallic: 1
roughness: 0.14
