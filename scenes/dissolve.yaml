# A statue burns away. Its glowing edge lights the floor, the crate and the ball.
frames: 1-50
fps: 25
camera: {position: [0.2, 2.2, 4.3], look_at: [0, 0.68, 0], fov: 26}
environment: {studio: cold, intensity: 0.05}
lights:
  - {type: spot, position: [1.6, 3.6, 2.6], look_at: [0, 0.8, 0], angle: 30, blend: 1, radius: 0.4,
     color: "#cfe2ff", intensity: 60}
objects:
  - {shape: plane, size: 200, material: {color: "#63646a", roughness: 0.3}}
  - {mesh: assets/crate.glb, position: [-0.78, 0, -0.46], rotation: [0, 38, 0], scale: 0.85}
  - {shape: sphere, size: 0.6, position: [0.84, 0.3, -0.22], material: marble}
  - mesh: assets/statue.glb
    position: [0.05, 0, 0.1]
    rotation: [0, -25, 0]
    layers:
      - dissolve:
          preset: fire
          direction: [-1, -1, -0.2]
          spill: 16
          drift: [0.15, 0.35, 0]
          progress: {keys: {1: 0.2, 50: 1}}
render: {size: [640, 480], bloom: 0.25, view: {name: aces, white: 6}}
output:
  - ../out/dissolve/dissolve.####.png
  - ../out/dissolve.gif
