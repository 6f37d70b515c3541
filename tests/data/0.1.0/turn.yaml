# hoarfrost turntable wrote this scene, and may replace it until this line is removed.
frames: 1-3
fps: 25
camera: {orbit: {angle: 0, elevation: 18}, fov: 28, margin: 0.07}
environment: "soft"
background: "#20232b"
render: {size: [32, 24], quality: "draft", bloom: true, edge_fade: 0.14}
objects:
  - name: turntable
    rotation:
      keys: {1: [0, -25, 0], 4: [0, 335, 0]}
    children:
      - mesh: "FOLDER/wedge.obj"
        lights: false
        position: [-0.5, -0, -0.5]
  - name: floor
    shape: plane
    shadow_catcher: true
    size: 2.2627418
    position: [0, -0.0005, 0]
output: [{path: "out/wedge.gif"}]
