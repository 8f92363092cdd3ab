#!/bin/sh
# Build the sandbox's image for the podman tests, on Debian, as root, without an image registry.
# The base is made with debootstrap, and the shipped Containerfile is built on it.
set -eu
base=localhost/pytest-mka-test-base
CONTAINERS_CONF=$(realpath "$(dirname "$0")/containers.conf")
export CONTAINERS_CONF

if ! command -v podman >/dev/null || ! command -v debootstrap >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        podman runc debootstrap
fi

if ! podman image exists $base; then
    root=$(mktemp -d)
    trap 'rm -rf --one-file-system "$root"' EXIT
    debootstrap --variant=minbase bookworm "$root"
    chmod 755 "$root"
    # The build trusts what this machine trusts, as it must behind a company's proxy.
    cp /etc/ssl/certs/ca-certificates.crt "$root/etc/trusted.crt"
    tar -C "$root" --exclude='*.deb' -c . |
        podman import --change 'ENV PIP_CERT=/etc/trusted.crt' - $base
fi

exec "${PYTHON:-python}" -c 'from pytest_mka.cli import main; raise SystemExit(main())' \
    image --engine=podman --base=$base --network=host
