"""A sandbox in a Docker or Podman container."""
