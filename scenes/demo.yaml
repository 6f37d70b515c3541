# Three kinds of frost: feathers on a crate, ice on a statue, and a glaze on a steel ball.
frames: 1-48
fps: 25
camera: {position: [0, 2, 4.9], look_at: [0, 0.72, 0], fov: 24.5}
environment: {studio: arctic, intensity: 0.7}
lights:
  - {type: spot, position: [-2.6, 4.6, 3.4], look_at: [0, 0.3, 0], angle: 52, blend: 1, radius: 0.5,
     color: "#ffe9cf", intensity: 45}
objects:
  - {shape: plane, size: 200, material: {preset: slate, color: "#23272f", roughness: 0.35, specular: 0.15}}
  - mesh: assets/crate.glb
    position: [-1.15, 0, 0]
    rotation: [0, 32, 0]
    layers:
      - frost:
          preset: hoarfrost
          crystals: 9000
          progress: &growth {keys: {1: 0.1, 48: 1}, ease: in_out}
  - mesh: assets/statue.glb
    position: [0.12, 0, -0.1]
    rotation: [0, -22, 0]
    layers:
      - frost: {preset: freeze, progress: *growth}
  - shape: sphere
    size: 0.8
    position: [1.2, 0.4, 0.25]
    material: steel
    layers:
      - frost: {preset: glaze, progress: *growth}
render: {size: [720, 400], bloom: 0.2, view: {name: aces, white: 6}}
output:
  - ../out/demo/demo.####.png
  - ../out/demo.gif
