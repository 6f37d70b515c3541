# Two Godot shaders, run as they are: a hologram arrives while a force field rises round a statue.
frames: 1-75
fps: 25
camera: {position: [0, 1.5, 5], look_at: [0, 0.72, 0], fov: 22}
environment: {color: "#8fa3c8", intensity: 0.12}
background: "#0b0d13"
lights:
  - {type: sun, direction: [1, -0.9, -0.8], color: "#ffe9d0", intensity: 1.6, angle: 12}
objects:
  - {shape: plane, size: 200, material: {color: "#2c3038", roughness: 0.3}}
  - mesh: assets/statue.glb
    position: [-0.65, 0, 0]
    material:
      preset: hologram
      uniforms: {amount: {keys: {1: 0, 35: 1}}}
  - mesh: assets/statue.glb
    position: [0.65, 0, 0]
    layers:
      - preset: force_field
        uniforms: {amount: {keys: {15: 0, 55: 1}}}
render: {size: [640, 400]}
output:
  - ../out/shaders/shaders.####.png
  - ../out/shaders.gif
