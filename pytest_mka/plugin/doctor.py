"""`mka doctor`: the checks that precede a run, with the project's own settings."""

from dataclasses import replace

import pytest

from pytest_mka.evaluation.plan import check_agent
from pytest_mka.evaluation.preflight import check_model, check_sandbox
from pytest_mka.evaluation.run import Run
from pytest_mka.plugin.configuration import read_settings
from pytest_mka.records.finding import Finding


def _advisory(finding: Finding) -> Finding:
    return replace(finding, level="warning") if finding.level == "missing" else finding


def main(options: list[str]) -> int:
    return int(pytest.main(["--mka-doctor", "--capture=no", *options]))


def doctor(config: pytest.Config) -> int:
    settings = read_settings(config, "doctor")
    sandboxes = settings.sandbox([config.rootpath])
    findings = list(check_sandbox(sandboxes, is_paid=True, needs_browser=False))
    for role, spec in (("agent", settings.model), ("grader", settings.grader)):
        if spec:
            findings += check_model(role, spec, has_budget=settings.budget is not None)
    if settings.agent:
        findings += check_agent(Run(settings, "doctor", []).agent)
    else:
        # Without an agent nothing is graded, so the default grader's key is not needed yet.
        findings = [_advisory(f) if f.subject.startswith("grader") else f for f in findings]
        findings.append(Finding("warning", "agent", "none is named. Add --mka-model=carbon."))
    for finding in findings:
        print(f"{finding.level:8}{finding}")
    return int(any(finding.level == "missing" for finding in findings))
