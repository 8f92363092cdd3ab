"""`mka image`."""

import argparse

from pytest_mka.sandbox.container.engine import ENGINES, Engine, image_name, installed_engine


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "image",
        help="build the image of the docker and podman sandboxes",
        description="Build the image in which the docker and podman sandboxes run commands.",
    )
    parser.add_argument("--engine", choices=ENGINES, help="default: the first that is installed")
    parser.add_argument(
        "--base",
        metavar="IMAGE",
        help="a Debian image to build on, such as one with your own fonts, programs or "
        "certificates; default: debian:12-slim",
    )
    parser.add_argument("--network", help="the network of the build alone, such as host")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    engine = Engine(args.engine or installed_engine())
    engine.build(base=args.base, network=args.network)
    print(f"Built {image_name()}. Check it with `mka doctor --mka-sandbox={engine.name}`.")
    return 0
