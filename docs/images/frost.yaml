# The subject of the frost sweeps in effects.md.
camera: {orbit: {angle: 8, elevation: 16, distance: 4.1}, look_at: [0, 0.69, 0], fov: 25}
environment: {studio: soft, intensity: 0.85}
objects:
  - mesh: ../../scenes/assets/statue.glb
    rotation: [0, -20, 0]
    layers:
      - frost: {frost_amount: 0.55, frost_scale: 16}
background: "#20232b"
render: {size: [200, 250]}
