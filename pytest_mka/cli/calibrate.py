"""`mka calibrate`: two pytest runs, so that it is stored, resumed and budgeted like any other."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_mka.cli import analysing, arguments, output
from pytest_mka.cli.arguments import Commands
from pytest_mka.common.errors import MkaError
from pytest_mka.common.text import criteria

if TYPE_CHECKING:
    from pytest_mka.records.results import Results

_NOTHING_SELECTED = 5
_DISAGREEMENTS = 30


def add_command(commands: Commands) -> None:
    description = (
        "Have a grader judge each task's reference and its flawed twins, which are copies with "
        "known faults, and count its mistakes. This calls the grader's model. Other options "
        "after DIR, such as -n 4 or --mka-budget=5, go to pytest."
    )
    parser = analysing.add_analysis(commands, "calibrate", description, _run)
    parser.add_argument("suite", metavar="DIR", help="a folder of tasks, or one task")
    parser.add_argument(
        "--grader", default="luna", metavar="MODEL", help="the model to test; default: luna"
    )
    arguments.add_all(parser, _DISAGREEMENTS)
    parser.set_defaults(pytest_options=[])


def _run(args: argparse.Namespace) -> int:
    from pytest_mka.analysis.calibration import calibrate
    from pytest_mka.report.agreement_tables import agreement_lines

    planted = _grade(args, "flawed", "mka_planted and not mka_check")
    found = calibrate(args.grader, _grade(args, "reference", "not mka_check"), planted)
    incomplete = f"INCOMPLETE: {criteria(found.unjudged)} unjudged. The errors above say why."
    lines = [
        f"Planted faults caught: {found.caught:,} of {criteria(found.faults)}",
        f"Good work failed: {found.failed_good:,} of {criteria(found.good)}",
        *[incomplete] * bool(found.unjudged),
        "",
        *agreement_lines(found.agreement, args.limit),
    ]
    output.show(args, found.model_dump(), lines)
    return int(bool(found.unjudged))


def _grade(args: argparse.Namespace, agent: str, marks: str) -> "Results":
    from pytest_mka.store.results_file import read_results

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "results.json")
        options = [
            *(args.suite, "--quiet", "--tb=no", "-rE", *args.pytest_options, "-m", marks),
            *(f"--mka-agent={agent}", f"--mka-run=calibration-{agent}", "--mka-repeat=1"),
            *(f"--mka-grader={args.grader}", f"--mka-json={out}"),
            *[f"--mka-store={args.store}"] * bool(args.store),
        ]
        command = [sys.executable, "-m", "pytest", *options]
        status = subprocess.run(command, stdout=sys.stderr, check=False).returncode
        if status == _NOTHING_SELECTED:
            raise MkaError(
                f"{args.suite} has no flawed twin with a fault for a model to find. "
                "Add flawed/NAME/ and flawed/NAME.yaml to a task."
            )
        if status > 1 or not out.exists():
            raise MkaError("pytest stopped, and says why above. What was judged is kept.")
        return read_results(out)
