# Both layers on one object: frost spreads from the knight's muzzle, then the frozen statue fades away.
frames: 1-75
fps: 25
camera:
  orbit: {angle: 28, elevation: 12, distance: 4.3}
  look_at: [0, 0.72, 0]
  fov: 25
environment: {studio: cold}
background: "#141a26"
objects:
  - {shape: plane, size: 200, material: slate}
  - mesh: assets/statue.glb
    layers:
      - frost:
          preset: hoar
          origin: [0.38, 1.04, 0]
          progress: {keys: {1: 0, 45: 1}}
      - dissolve:
          preset: arcane
          progress: {keys: {32: 0, 75: 1}}
render: {size: [480, 540], bloom: 0.3}
output:
  - ../out/both/both.####.png
  - ../out/both.gif
