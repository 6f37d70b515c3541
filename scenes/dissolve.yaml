# A statue burns away from the top. Its glowing edge lights the floor and the crate beside it.
frames: 1-50
fps: 25
camera: {position: [0.3, 1.75, 4.4], look_at: [0, 0.7, 0], fov: 25}
environment: {studio: dramatic, intensity: 0.6}
background: "#0d0e12"
objects:
  - {shape: plane, size: 200, material: slate}
  - {mesh: assets/crate.glb, position: [-0.72, 0, -0.45], rotation: [0, 20, 0], scale: 0.8}
  - mesh: assets/statue.glb
    position: [0.35, 0, 0]
    rotation: [0, -25, 0]
    layers:
      - dissolve:
          preset: ember
          up: false
          progress: {keys: {1: 0, 50: 1}}
render: {size: [640, 480], bloom: 0.3}
output:
  - ../out/dissolve/dissolve.####.png
  - ../out/dissolve.gif
