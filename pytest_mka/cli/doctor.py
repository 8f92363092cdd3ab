"""`mka doctor`."""

import argparse


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "doctor",
        help="check models, sandbox and LibreOffice",
        description="Make the checks that precede a run. It reads the project's pytest settings, "
        "and takes pytest's --mka-* options, such as --mka-model=carbon.",
    )
    parser.add_argument(
        "--live",
        action="store_true",
        help="spend a few cents to try a tool call, an image and a second turn on each model",
    )
    parser.set_defaults(run=_run, pytest_options=[])


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.plugin import main

    return main(
        ["--mka-doctor-live" if args.live else "--mka-doctor", "--capture=no", *args.pytest_options]
    )
