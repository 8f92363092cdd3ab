"""`mka draft`."""

import argparse
from pathlib import Path

from pytest_mka.cli import arguments, output
from pytest_mka.cli.arguments import Commands
from pytest_mka.common import text
from pytest_mka.evaluation.options.table import OPTIONS

_OPTIONS = (
    *("model", "base-url", "effort", "max-turns", "grader", "grader-base-url", "grader-effort"),
    *("batch-size", "budget", "retry-for", "store", "sandbox"),
)
_HELP = {
    "model": "the model that drafts the rubric",
    "base-url": "the address of that model, if it is not the provider's own",
    "effort": "that model's reasoning effort, such as low, medium or high",
    "max-turns": f"the most turns that the draft may take; default: {OPTIONS['max-turns'].default}",
    "grader": f"the model that checks the draft; default: {OPTIONS['grader'].default}",
    "store": "the folder that keeps the draft, so that it can resume; default: mka-results",
}


def add_command(commands: Commands) -> None:
    description = (
        "Have a model draft a rubric from a task's brief, inputs and reference deliverable, and "
        "have the grader check it. An existing rubric is never overwritten."
    )
    parser = commands.add_parser("draft", description=description)
    parser.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        help="the task's folder, with task.yaml or brief.md, input/ and reference/",
    )
    parser.add_argument(
        "--criteria", type=arguments.positive, metavar="N", help="about how many criteria to write"
    )
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")
    arguments.add_pytest_options(parser, _OPTIONS, _HELP)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.common.signals import interrupt_on_sigterm
    from pytest_mka.drafting.draft import draft
    from pytest_mka.evaluation.api.driver import to_stderr
    from pytest_mka.evaluation.options.keywords import naming_options, path_argument
    from pytest_mka.report.tables import dollars

    options = arguments.typed_options(args, _OPTIONS)
    restore = interrupt_on_sigterm()
    try:
        with naming_options("--", "-"):
            made = draft(path_argument("DIR", args.folder), args.criteria, options, to_stderr)
    finally:
        restore()
    count = len(made.task.criteria)
    lines = [
        *(f"flagged: {name}: {text.one_line(why, 300)}" for name, why in made.flags.items()),
        f"Wrote {text.criteria(count)} to {made.task.file}, {len(made.flags):,} flagged. "
        f"The rubric is model-written, so review it. Paid now: {dollars(made.paid)}.",
    ]
    found = {"file": str(made.task.file), "criteria": count, "flagged": made.flags}
    output.show(args, found | {"cost_usd": made.paid}, lines)
    return 0
