# Frost creeps up a crate and a statue, and rims a steel ball.
frames: 1-48
fps: 25
camera: {position: [0, 2, 4.9], look_at: [0, 0.68, 0], fov: 23.5}
environment: {studio: cold, intensity: 0.55}
lights:
  - {type: spot, position: [-2.6, 4.6, 3.4], look_at: [0, 0.3, 0], angle: 52, blend: 1, radius: 0.5,
     color: "#ffe9cf", intensity: 85}
objects:
  - {shape: plane, size: 200, material: slate}
  - mesh: assets/crate.glb
    position: [-1.15, 0, 0]
    rotation: [0, 32, 0]
    layers:
      - frost:
          preset: hoar
          frost_amount: &growth {keys: {1: 0, 48: 1}, ease: in}
          frost_scale: 24
          ground_bias: 0.9
  - mesh: assets/statue.glb
    position: [0.12, 0, -0.1]
    rotation: [0, -22, 0]
    layers:
      - frost: {preset: hoar, frost_amount: *growth, frost_scale: 24, ground_bias: 0.9, seed: 7}
  - shape: sphere
    size: 0.8
    position: [1.2, 0.4, 0.25]
    material: steel
    layers:
      - frost: {preset: hoar, frost_amount: *growth, frost_scale: 24, rim_only: 1}
render: {size: [720, 400], bloom: 0.15}
output:
  - ../out/demo/demo.####.png
  - ../out/demo.gif
