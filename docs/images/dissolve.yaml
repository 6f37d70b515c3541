# The subject of the dissolve sweeps in effects.md.
camera: {orbit: {angle: 8, elevation: 16, distance: 4.1}, look_at: [0, 0.69, 0], fov: 25}
environment: {studio: soft, intensity: 0.85}
objects:
  - mesh: ../../scenes/assets/statue.glb
    rotation: [0, -20, 0]
    layers:
      - dissolve: {progress: 0.24, up: false, border_color: "#ff8a14", emission_intensity: 2}
background: "#20232b"
render: {size: [200, 250], bloom: 0.2}
