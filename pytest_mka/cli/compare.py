"""`mka compare`."""

import argparse

from pytest_mka.cli import analysing


def add_command(commands: analysing.Commands) -> None:
    summary = "rank runs, test each pair, and show what a run without vision lost"
    parser = analysing.add_analysis(commands, "compare", summary, _run)
    parser.add_argument("first", metavar="RUN", help=analysing.RUN_HELP)
    parser.add_argument("others", metavar="OTHER", nargs="+", help="the runs to compare it with")
    analysing.add_splits_option(parser)
    analysing.add_all_option(parser)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.analysis import compare
    from pytest_mka.report.comparison_tables import comparison_lines

    comparison = compare(analysing.read_runs([args.first, *args.others], args.store, args.splits))
    return analysing.show(args, comparison.model_dump(), comparison_lines(comparison, args.limit))
