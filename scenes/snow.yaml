# Snow settles on two boulders, only where it could fall. One layer on their group covers both.
frames: 1-50
fps: 25
camera: {position: [0.5, 1.6, 3.8], look_at: [0.1, 0.38, 0], fov: 24}
environment: {color: "#a9c3ea", intensity: 0.6}
lights:
  - {type: sun, direction: [1.3, -0.62, -0.55], color: "#ffe3bd", intensity: 4, angle: 3}
objects:
  - {shape: plane, size: 200, material: snow}
  - name: rocks
    layers:
      - frost: {preset: snowcap, progress: {keys: {1: 0, 50: 1}}}
    children:
      - mesh: assets/rock.glb
      - {mesh: assets/rock.glb, position: [0.85, 0, 0.45], rotation: [0, 130, 0], scale: 0.35}
render: {size: [640, 400]}
output:
  - ../out/snow/snow.####.png
  - ../out/snow.gif
