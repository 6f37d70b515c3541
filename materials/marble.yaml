# Plain white marble, honed.
color: "#e6e1d8"
roughness: 0.3
