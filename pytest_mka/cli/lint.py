"""`mka lint`."""

import argparse
import json
from pathlib import Path

from pytest_mka.authoring.finding import RULES
from pytest_mka.common.text import count, printable


def add_command(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "lint",
        help="find what spoils rubrics",
        description="Find what spoils rubrics. No task's code is run. Exits with 1 on a finding.",
    )
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="a suite, a domain or one task"
    )
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        choices=RULES,
        metavar="RULE",
        help=f"leave out a rule; repeatable: {', '.join(RULES)}",
    )
    parser.add_argument("--json", action="store_true", help="print `tasks` and `findings` as JSON")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.authoring.lint import lint
    from pytest_mka.tasks.finder import find_task_files

    named = (file for folder in args.folders for file in find_task_files(folder))
    files = list({file.resolve(): file for file in named}.values())
    findings = [finding for finding in lint(files) if finding.rule not in args.ignore]
    if args.json:
        found = {"tasks": len(files), "findings": [finding.as_json() for finding in findings]}
        print(json.dumps(found, indent=2, default=str))
    else:
        for finding in findings:
            print(printable(str(finding)))
        print(f"{count(len(findings), 'finding')} in {count(len(files), 'task')}.")
    return 1 if findings else 0
