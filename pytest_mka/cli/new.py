"""`mka new`."""

import argparse
import shlex
from pathlib import Path

from pytest_mka.common.text import printable


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "write a small working task to start from"
    parser = commands.add_parser("new", help=summary, description=f"{summary.capitalize()}.")
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help="a new or empty folder, such as tasks/DOMAIN/NAME"
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.authoring.starter import write_starter

    write_starter(args.folder)
    folder = printable(shlex.quote(str(args.folder)))
    print(
        f"Wrote a task in {folder}. Check its own reference, which needs no key:\n"
        f"  pytest {folder} --mka-agent=reference --mka-grader=none\n"
        "Then give it to a model:\n"
        f"  pytest {folder} --mka-model=carbon"
    )
    return 0
