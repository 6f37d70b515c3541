# A statue burns away from the top. Its glowing edge lights the floor and the crate beside it.
frames: 1-50
fps: 25
camera: {position: [0.3, 1.9, 4.2], look_at: [-0.1, 0.66, 0], fov: 25}
environment: {studio: dramatic, intensity: 0.3}
objects:
  - {shape: plane, size: 200, material: slate}
  - {mesh: assets/crate.glb, position: [-0.68, 0, -0.5], rotation: [0, 20, 0], scale: 0.8}
  - mesh: assets/statue.glb
    position: [0.35, 0, 0]
    rotation: [0, -25, 0]
    layers:
      - dissolve:
          preset: ember
          up: false
          border_color: "#ff4a0c"
          emission_intensity: 25
          noise_influence: 0.22
          wave_amplitude: 0.01
          progress: {keys: {1: 0, 36: 0.45, 50: 1}}   # the plinth has most of the surface
render: {size: [640, 480], bloom: 0.15, view: srgb}   # clipping turns the hottest orange to yellow
output:
  - ../out/dissolve/dissolve.####.png
  - ../out/dissolve.gif
