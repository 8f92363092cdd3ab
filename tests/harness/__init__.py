"""A scripted remote model behind loopback HTTP, and a project to run pytest in."""
