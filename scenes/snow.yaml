# Snow settles on a boulder: a dissolve that reveals another material instead of a hole.
frames: 1-50
fps: 25
camera: {position: [0.5, 1.6, 3.8], look_at: [0.1, 0.38, 0], fov: 24}
environment: {color: "#a9c3ea", intensity: 0.6}
lights:
  - {type: sun, direction: [1.3, -0.62, -0.55], color: "#ffe3bd", intensity: 4, angle: 3}
objects:
  - {shape: plane, size: 200, material: snow}
  - mesh: assets/rock.glb
    layers:
      - dissolve:
          preset: snowfall
          progress: &cover {keys: {1: 0, 50: 0.42}, ease: out}
          wave_amplitude: 0.015
          noise_influence: 0.35
          noise_speed: 0
  - mesh: assets/rock.glb
    position: [0.85, 0, 0.45]
    rotation: [0, 130, 0]
    scale: 0.35
    layers:
      - dissolve: {preset: snowfall, progress: *cover, noise_speed: 0}
render: {size: [640, 400]}
output:
  - ../out/snow/snow.####.png
  - ../out/snow.gif
