# A thick, chalky crust that hardly glows.
frost:
  frost_color: "#f6faff"
  film_color: "#d3e3f2"
  film_opacity: 0.65
  emission: 0.12
