# The file's polygons, drawn on clay.
clay:
  line_width: 1.1
