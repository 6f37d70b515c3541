# Cast bronze, worn smooth.
color: {linear: [0.55, 0.3, 0.12]}
metallic: 1
roughness: 0.36
