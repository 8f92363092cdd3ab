"""Triage an aneurysm clinic from ultrasound stills, rhythm strips and a protocol."""
