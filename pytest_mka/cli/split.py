"""`mka split`."""

import argparse
import shlex
from fractions import Fraction
from pathlib import Path

from pytest_mka.cli import analysing, arguments, output
from pytest_mka.cli.arguments import Commands
from pytest_mka.common import text


def add_command(commands: Commands) -> None:
    description = (
        "Sort the criteria into two splits, from the runs of several models. Those that the "
        "models reliably meet are regression criteria, and the rest are climb criteria."
    )
    parser = analysing.add_analysis(commands, "split", description, _run)
    parser.add_argument("names", metavar="RUN", nargs="+", help=arguments.RUN_HELP)
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="the file to write, for --mka-splits",
    )
    for option, default, meaning in (
        ("--model-share", "1", "of the runs that must satisfy a regression criterion"),
        ("--repeat-share", "2/3", "of a run's repeats in which it must satisfy the criterion"),
    ):
        about = f"the share {meaning}, as 3/4, 0.75 or 75%%; default: {default}"
        parser.add_argument(option, type=_share, default=default, metavar="SHARE", help=about)


def _share(typed: str) -> Fraction:
    try:
        share = Fraction(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        share = Fraction(0)
    if not 0 < share <= 1:
        raise argparse.ArgumentTypeError(f"{typed!r} is not a share. Examples: 2/3, 0.75, 100%.")
    # Whoever types 0.67 means two of three, which 0.67 itself would just exclude.
    simple = share.limit_denominator(9)
    return simple if simple and abs(simple - share) < 0.005 else share


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.analysis import derive_splits
    from pytest_mka.analysis.split import panel_notes
    from pytest_mka.store.splits import write_splits

    panel = analysing.read_runs(args.names, args.store, None)
    splits = derive_splits(panel, args.model_share, args.repeat_share)
    analysing.refuse_replacing_results(args.out)
    write_splits(args.out, splits)
    counts = {split: splits.counts[split] for split in ("regression", "climb")}
    notes = panel_notes(panel)
    runs = (f"{run} ({text.count(repeats, 'repeat')})" for run, repeats in splits.panel.items())
    lines = [
        f"Panel: {', '.join(runs)}",
        *(f"Note: {note}" for note in notes),
        f"{counts['regression']:,} regression and "
        f"{text.count(counts['climb'], 'climb criterion', 'climb criteria')} in "
        f"{text.count(len(splits.tasks), 'task')}.",
        f"Use them with: pytest --mka-splits={shlex.quote(str(args.out))}",
    ]
    content = {**counts, "panel": splits.panel, "out": str(args.out), "notes": notes}
    return output.show(args, content, map(text.one_line, lines))
