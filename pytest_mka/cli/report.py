"""`mka report`."""

import argparse
import sys
from pathlib import Path

from pytest_mka.cli import analysing, arguments, output
from pytest_mka.cli.arguments import Commands
from pytest_mka.common.errors import OptionError, suggest


def add_command(commands: Commands) -> None:
    description = (
        "Write an HTML report of one or more runs, in which every verdict is beside its "
        "evidence. It opens offline."
    )
    parser = commands.add_parser("report", description=description)
    parser.add_argument("names", metavar="RUN", nargs="+", help=arguments.RUN_HELP)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="PATH",
        help="a page that ends in .html, or a folder for index.html",
    )
    arguments.add_store(parser)
    parser.add_argument(
        "--sandbox",
        metavar="KIND",
        help="the sandbox in which files are drawn; default: mka_sandbox in "
        "the project's pytest settings",
    )
    parser.add_argument(
        "--no-pages", action="store_true", help="list submitted files and inputs, but draw none"
    )
    arguments.add_splits(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.evaluation.stored.lookup import find_runs
    from pytest_mka.report.html import write_report
    from pytest_mka.report.html.progress import ReportProgress
    from pytest_mka.sandbox import kinds
    from pytest_mka.sandbox.base import Resources
    from pytest_mka.store.project import project_setting

    runs = analysing.with_splits(find_runs(args.names, args.store), args.splits)
    project, configured = project_setting("mka_sandbox")
    kind = args.sandbox or configured or "auto"
    if kind not in kinds.NAMES:
        raise OptionError(f"there is no sandbox {kind!r}. {suggest(kind, kinds.NAMES)}")
    sandboxes = kinds.sandbox_kind(kind, Resources(), [project, *(run.store for run in runs)])
    if not sandboxes.isolated and not args.no_pages:
        output.warn("warning: submitted files are opened without isolation.")
    page = write_report(
        runs,
        args.out,
        project=project,
        sandboxes=None if args.no_pages else sandboxes,
        progress=ReportProgress(output.warn, _show if sys.stderr.isatty() else None),
    )
    output.say(str(page))
    return 0


def _show(words: str) -> None:
    print(words, end="", file=sys.stderr, flush=True)
