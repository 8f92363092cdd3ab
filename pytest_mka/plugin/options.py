"""Declare the options. Each is also an ini setting."""

from typing import NamedTuple

import pytest

_ONLY_THIS_INVOCATION = (
    *(
        "baseline",
        "budget",
        "fail-under",
        "fresh",
        "html",
        "json",
        "markdown",
        "retry-for",
        "shard",
    ),
)


class Option(NamedTuple):
    name: str
    metavar: str | None
    """None for a flag."""
    help: str
    default: str | None = None
    repeatable: bool = False

    @property
    def shapes(self) -> bool:
        """Whether it takes part in finding stored work."""
        return self.name not in _ONLY_THIS_INVOCATION

    @property
    def ini(self) -> str:
        return "mka_" + self.name.replace("-", "_")


OPTIONS = {
    option.name: option
    for option in (
        Option(
            "model",
            "MODEL",
            "The agent's model: carbon, fable, opus, astra, luna, a name from mka_models, "
            "anthropic:ID, openai:ID, gemini:ID or chat:ID",
        ),
        Option("base-url", "URL", "The endpoint of the agent's model"),
        Option("effort", "EFFORT", "The agent's reasoning effort"),
        Option(
            "agent", "AGENT", "builtin, reference, flawed, stirrup, command:CMD, or one from a hook"
        ),
        Option("submissions", "DIR", "Grade work made elsewhere, in DIR/<task id>/"),
        Option("web", None, "Give the stirrup agent its search and fetch tools"),
        Option("no-vision", None, "Take view_image away from the agent"),
        Option("max-turns", "N", "Turns for an attempt", "250"),
        Option("timeout", "DURATION", "Time for an attempt", "8h"),
        Option("repeat", "N", "Independent attempts at each task", "1"),
        Option("grader", "MODEL", "The grader's model, or none to use only checks", "luna"),
        Option("grader-base-url", "URL", "The endpoint of the grader's model"),
        Option("grader-effort", "EFFORT", "The grader's reasoning effort; medium for luna"),
        Option("votes", "N", "Independent gradings of each criterion, an odd number", "1"),
        Option(
            "fail-under",
            "METRIC=PERCENT",
            "A gate on regression, regression-pass-rate, climb or overall; repeatable",
            repeatable=True,
        ),
        Option("baseline", "FILE", "A gate that fails when significantly worse than these results"),
        Option("splits", "FILE", "A file from `mka split`, which overrides the rubrics' splits"),
        Option("shard", "I/N", "Run only the I-th of N shares of the selected tasks"),
        Option("budget", "DOLLARS", "Stop, resumably, when this invocation has spent this much"),
        Option("retry-for", "DURATION", "How long to retry a request that keeps failing", "3m"),
        Option("store", "DIR", "Where attempts and verdicts are kept; default: mka-results"),
        Option("run", "NAME", "The run's name; default: from agent, model and variant"),
        Option("fresh", None, "Set the selected attempts aside, and pay for new ones"),
        Option(
            "sandbox", "KIND", "auto, bubblewrap, docker, podman, or none for no isolation", "auto"
        ),
        Option("memory-limit", "SIZE", "Memory for a sandboxed command", "8GB"),
        Option("process-limit", "N", "Processes for a sandboxed command", "512"),
        Option("disk-limit", "SIZE", "Disk for an attempt's files", "10GB"),
        Option("json", "PATH", "Write this invocation's results as JSON"),
        Option("html", "PATH", "Write a report that opens offline"),
        Option("markdown", "PATH", "Write a summary for a pull request"),
    )
}
MARKERS = (
    "regression: a criterion of the regression split",
    "climb: a criterion of the climb split",
    "domain(name): the domain of a criterion's task",
    "mka_check: a criterion that a function in checks.py decides",
    "mka_planted: under --mka-agent=flawed, a criterion that this twin must fail",
)


def declare(parser: pytest.Parser) -> None:
    group = parser.getgroup("mka", "rubric-graded agent evaluation (pytest-mka)")
    for option in OPTIONS.values():
        flag = f"--mka-{option.name}"
        about = f"{option.help}; default: {option.default}" if option.default else option.help
        if option.metavar is None:
            group.addoption(flag, action="store_true", default=None, help=about)
            parser.addini(option.ini, f"As {flag}", type="bool", default=None)
        elif option.repeatable:
            group.addoption(flag, action="append", metavar=option.metavar, help=about)
            parser.addini(option.ini, f"As {flag}", type="args", default=None)
        else:
            group.addoption(flag, metavar=option.metavar, help=about)
            parser.addini(option.ini, f"As {flag}", type=str | int | float, default=None)
    group.addoption("--mka-doctor", action="store_true", help="Check the set-up, and exit")
    parser.addini("mka_models", "Lines of NAME = PROVIDER:ID KEY=VALUE ...", type="linelist")


def given(config: pytest.Config, name: str) -> object:
    """From the command line, or else from the ini file. None if from neither."""
    ini = OPTIONS[name].ini
    typed = config.getoption(ini)
    return config.getini(ini) if typed is None else typed


def any_given(config: pytest.Config) -> bool:
    return any(given(config, name) is not None for name in OPTIONS)
