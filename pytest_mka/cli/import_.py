"""`mka import`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_mka.common.errors import FileError
from pytest_mka.common.text import count, criteria, printable

if TYPE_CHECKING:
    from pytest_mka.authoring.gdpval import Imported


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "import",
        help="turn a data set into tasks",
        description="Turn a local copy of a data set into tasks. Nothing is overwritten.",
    )
    parser.add_argument("data_set", choices=["gdpval"], help="the data set")
    parser.add_argument("file", type=Path, metavar="FILE", help="its rows: parquet, JSON or JSONL")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="where the tasks go")
    parser.add_argument(
        "--files",
        type=Path,
        metavar="DIR",
        help="the folder that holds reference_files/; default: that of FILE, or the one above",
    )
    parser.add_argument(
        "--allow-missing-inputs",
        action="store_true",
        help="keep a task whose input files are absent, for grading work made elsewhere",
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.authoring.gdpval import Importer, data_set_of

    if args.files and not args.files.is_dir():
        raise FileError(args.files, "there is no such folder. Name the copy of the data set.")
    importer = Importer(args.files or data_set_of(args.file), args.out, args.allow_missing_inputs)
    rows = []
    for row in importer.import_file(args.file):
        rows.append(row)
        _tell(row)
    print(printable(_summary(rows, args.out, importer.data_set)))
    statuses = {row.status for row in rows}
    return int("failed" in statuses or statuses == {"skipped"})


def _tell(row: "Imported") -> None:
    if row.problem:
        print(printable(f"mka: {row.name}: {row.problem}"), file=sys.stderr)
    if row.missing_inputs:
        fate = "Skipped" if row.status == "skipped" else "For grading only:"
        print(printable(f"{fate} {row.name}, which lacks {', '.join(row.missing_inputs)}"))
    if row.unscored:
        print(printable(f"Left out of {row.name}, with a score of 0: {', '.join(row.unscored)}"))


def _summary(rows: "Sequence[Imported]", out: Path, data_set: Path) -> str:
    statuses = [row.status for row in rows]
    new = sum(row.criteria for row in rows if row.status == "imported")
    lines = [f"Imported {count(statuses.count('imported'), 'task')} with {criteria(new)} to {out}."]
    if unchanged := statuses.count("unchanged"):
        lines.append(f"Kept {count(unchanged, 'task')} imported earlier.")
    if skipped := statuses.count("skipped"):
        lines.append(
            f"Skipped {count(skipped, 'task')} whose input files are not in {data_set}, or are "
            "Git LFS pointers. Name a full copy with --files, or add --allow-missing-inputs."
        )
    if failed := statuses.count("failed"):
        lines.append(f"Could not import {count(failed, 'row')}.")
    return "\n".join(lines)
