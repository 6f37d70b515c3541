# A statue burns away from the top. Its glowing edge lights the floor, the crate and the ball.
frames: 1-50
fps: 25
camera: {position: [0.2, 2.2, 4.3], look_at: [0, 0.57, 0], fov: 24}
environment: {studio: cold, intensity: 0.08}
lights:
  - {type: spot, position: [1.6, 3.6, 2.6], look_at: [0, 0.8, 0], angle: 30, blend: 1, radius: 0.4,
     color: "#cfe2ff", intensity: 30}
objects:
  - {shape: plane, size: 200, material: {color: "#63646a", roughness: 0.3}}
  - {mesh: assets/crate.glb, position: [-0.78, 0, -0.46], rotation: [0, 38, 0], scale: 0.85}
  - {shape: sphere, size: 0.6, position: [0.84, 0.3, -0.22], material: marble}
  - mesh: assets/statue.glb
    position: [0.05, 0, 0.1]
    rotation: [0, -25, 0]
    layers:
      - dissolve:
          preset: ember
          up: false
          border_color: "#ff7008"
          border_height: 0.022
          emission_intensity: 110
          noise_influence: 0.2
          noise_uv_scale: 1.6
          progress: {keys: {1: 0, 50: 1}, ease: [0.3, 0.2, 0.8, 0.6]}
render: {size: [640, 480], bloom: 0.04, view: srgb}   # clipping turns the hottest orange to yellow
output:
  - ../out/dissolve/dissolve.####.png
  - ../out/dissolve.gif
