"""An electronics lecture, from a schematic, a photograph of the board and a template."""
