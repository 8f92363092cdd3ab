"""`mka doctor`."""

import argparse


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "doctor",
        help="check keys, sandbox and LibreOffice",
        description="Make the checks that precede a run. It reads the project's pytest settings, "
        "and takes pytest's --mka-* options, such as --mka-model=carbon.",
    )
    parser.set_defaults(run=_run, pytest_options=[])


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.plugin import main

    return main(["--mka-doctor", "--capture=no", *args.pytest_options])
