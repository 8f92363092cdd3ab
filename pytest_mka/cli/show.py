"""`mka show`."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_mka.cli import analysing, arguments, output
from pytest_mka.cli.arguments import Commands
from pytest_mka.common import text
from pytest_mka.common.errors import OptionError

if TYPE_CHECKING:
    from pytest_mka.records.results import Results, Verdict
    from pytest_mka.store.run import RunFolder

_ROWS = 10


def add_command(commands: Commands) -> None:
    description = (
        "Show the criteria that a run did not meet, with the reasons, the evidence and the "
        "paths of the work."
    )
    parser = analysing.add_analysis(commands, "show", description, _run)
    parser.add_argument("name", metavar="RUN", help=arguments.RUN_HELP)
    parser.add_argument("task", metavar="TASK", nargs="?", help="show only this task, in full")
    parser.add_argument(
        "criterion",
        metavar="CRITERION",
        nargs="?",
        help="show only this criterion, even if it was met",
    )
    parser.add_argument(
        "--repeat", type=int, metavar="N", help="show only the Nth attempt at each task"
    )
    parser.add_argument(
        "--against",
        metavar="RUN",
        help="show only the criteria that newly fail since that run",
    )
    parser.add_argument(
        "--markdown", type=Path, metavar="PATH", help="also write a summary for a pull request"
    )
    arguments.add_all(parser, _ROWS)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.evaluation.stored.lookup import find_run, folder_of
    from pytest_mka.evaluation.stored.overruling import lapsed
    from pytest_mka.report.figures import paragraphs
    from pytest_mka.report.markdown_file import write_markdown
    from pytest_mka.report.show.view import Depth, Shown

    found, against = find_run(args.name, args.store), _against(args)
    scope, run = _scope(args, found.results), folder_of(found)
    if args.markdown:
        analysing.refuse_replacing_results(args.markdown)
        write_markdown(args.markdown, found.results, against)
    depth: Depth = "criterion" if args.criterion else "task" if args.task else "run"
    shown = Shown(found, scope, depth, against, lapsed(run, scope) if run else [])
    if args.json:
        return output.show(args, shown.content(), ())
    sections = list(shown.sections(sys.maxsize if args.task else args.limit))
    if first := next(iter([*shown.unmet, *shown.others]), None):
        sections.append(list(map(text.printable, _next_step(args, found.results, run, first))))
    return output.show(args, {}, paragraphs(sections))


def _against(args: argparse.Namespace) -> "Results | None":
    from pytest_mka.evaluation.stored.lookup import find_run

    if not args.against:
        return None
    results, path = find_run(args.against, args.store).results, Path(args.against)
    # main.json says more than the name of the run in it, which is likely this run's too.
    return results.model_copy(update={"run": path.stem}) if path.is_file() else results


def _scope(args: argparse.Namespace, results: "Results") -> "list[Verdict]":
    from pytest_mka.evaluation.stored.verdict_lookup import VerdictIndex

    index, rows = VerdictIndex(results), list(results.verdicts)
    if args.criterion:
        rows = index.repeats(args.task, args.criterion)
    elif args.task:
        task = index.task(args.task)
        rows = [row for row in rows if row.task == task]
    if args.repeat is not None and not (rows := [r for r in rows if r.repeat == args.repeat]):
        raise OptionError(f"there is no repeat {args.repeat}. Leave --repeat out to see them all.")
    return rows


def _next_step(
    args: argparse.Namespace, results: "Results", run: "RunFolder | None", row: "Verdict"
) -> Iterator[str]:
    store = [f"--store={args.store}"] if args.store else []
    endings = {each.repeat: each.ending for each in results.attempts if each.task == row.task}
    if not args.task:
        name = args.name if Path(args.name).exists() else results.run
        yield f"One task in full: {shlex.join(['mka', 'show', name, row.task, *store])}"
    elif run and endings.get(row.repeat):
        repeat = [f"--repeat={row.repeat}"] * (len(endings) > 1)
        command = shlex.join(
            ["mka", "overrule", run.name, row.task, row.criterion, *repeat, *store]
        )
        if row.overruled:
            yield f"To undo it: {command} --undo"
        else:
            yield f"If you disagree: {command} --met={'no' if row.met else 'yes'} --reason=''"
