# Both layers on one object: frost spreads from the knight's muzzle, then the frozen statue fades away.
frames: 1-75
fps: 25
camera:
  orbit: {angle: 8, elevation: 16, distance: 4.4}
  look_at: [0, 0.69, 0]
  fov: 25
environment: {studio: arctic}
objects:
  - {shape: plane, size: 200, material: slate}
  - mesh: assets/statue.glb
    rotation: [0, -20, 0]
    layers:
      - frost:
          preset: hoarfrost
          origin: [0.38, 1.04, 0]
          progress: {keys: {1: 0, 45: 1}, ease: in}
      - dissolve:
          preset: magic
          progress: {keys: {32: 0, 75: 1}}
render: {size: [480, 540], bloom: 0.3, view: {name: aces, white: 6}}
output:
  - ../out/both/both.####.png
  - ../out/both.gif
