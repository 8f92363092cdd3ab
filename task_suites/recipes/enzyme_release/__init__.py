"""Release lots of an enzyme from a photographed gel and a standard curve."""
