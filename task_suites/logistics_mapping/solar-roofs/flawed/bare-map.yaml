fault: The map has no legend, scale bar or north arrow.
fails:
- map-legend
- map-scale
- map-north
