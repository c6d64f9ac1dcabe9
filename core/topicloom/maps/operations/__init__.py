"""Making, reading and exporting the map of a project."""
