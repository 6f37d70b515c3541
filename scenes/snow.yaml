# Snow settles on a boulder: a dissolve that reveals another material instead of a hole.
frames: 1-50
fps: 25
camera: {position: [0.5, 1.6, 3.8], look_at: [0.1, 0.38, 0], fov: 24}
environment: {studio: cold}
background: "#141a26"
objects:
  - {shape: plane, size: 200, material: slate}
  - mesh: assets/rock.glb
    layers:
      - dissolve:
          preset: snowfall
          progress: &cover {keys: {1: 0, 50: 0.55}, ease: out}
  - mesh: assets/rock.glb
    position: [0.85, 0, 0.45]
    rotation: [0, 130, 0]
    scale: 0.35
    layers:
      - dissolve: {preset: snowfall, progress: *cover}
render: {size: [640, 400]}
output:
  - ../out/snow/snow.####.png
  - ../out/snow.gif
