# Clear, solid glass.
color: "#ffffff"
roughness: 0
transmission: 1
thickness: 1
ior: 1.5
