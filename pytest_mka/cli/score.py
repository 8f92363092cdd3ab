"""`mka score`."""

import argparse
from pathlib import Path

from pytest_mka.cli import analysing
from pytest_mka.common.errors import OptionError

_STDOUT = Path("-")


def add_command(commands: analysing.Commands) -> None:
    summary = "show a run's scores with intervals, by group and over repeats"
    parser = analysing.add_analysis(commands, "score", summary, _run)
    parser.add_argument("name", metavar="RUN", help=analysing.RUN_HELP)
    parser.add_argument(
        "--csv",
        nargs="?",
        const=_STDOUT,
        type=Path,
        metavar="FILE",
        help="export the verdicts, to standard output unless a file is named",
    )
    analysing.add_splits_option(parser)
    analysing.add_all_option(parser)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.analysis import score
    from pytest_mka.report.score_tables import score_lines
    from pytest_mka.report.verdicts_csv import verdicts_csv
    from pytest_mka.store.files import write_atomically

    [results] = analysing.read_runs([args.name], args.store, args.splits)
    if args.csv == _STDOUT:
        if args.json:
            raise OptionError("--json and --csv would both print. Write --csv=FILE.")
        return analysing.emit(verdicts_csv(results))
    if args.csv:
        analysing.refuse_replacing_results(args.csv)
        # Excel needs the mark to read UTF-8.
        write_atomically(args.csv, verdicts_csv(results).encode("utf-8-sig"))
    scored = score(results)
    return analysing.show(args, scored.model_dump(), score_lines(scored, args.limit))
