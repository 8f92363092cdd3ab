"""Rank council roofs for solar panels from an aerial photograph, rasters and a register."""
