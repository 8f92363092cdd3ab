"""The reports of criteria: they carry the outcome, and stay cheap when thousands fail."""

from copy import copy

import pytest

from pytest_mka.plugin.state import OUTCOME

_WORTH_LISTING_SECONDS = 0.1


class ItemReports:
    def __init__(self, config: pytest.Config, *, is_sent_on: bool) -> None:
        self._config = config
        self._is_sent_on = is_sent_on

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport | None:
        if (outcome := item.stash.get(OUTCOME, None)) is None:
            return None
        report = _without_traceback(item, call)
        # Reports are what reaches the controller under xdist.
        if call.when == "setup":
            sent = outcome.model_dump(exclude_defaults=True) if self._is_sent_on else outcome
            vars(report)["mka_outcome"] = sent
        vars(report)["is_mka_criterion"] = True
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """For each failure, pytest searches every set-up and teardown report that it has kept.
        Those with no output and no duration to speak of are of no use to it."""
        is_dull = not report.sections and report.duration < _WORTH_LISTING_SECONDS
        if is_dull and report.when != "call" and hasattr(report, "is_mka_criterion"):
            terminal = self._config.pluginmanager.get_plugin("terminalreporter")
            kept = terminal.stats.get("") if terminal else None
            if kept and kept[-1] is report:
                kept.pop()


def _without_traceback(item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
    """pytest would format one, even to show only the message."""
    failure = call.excinfo.value if call.excinfo else None
    if not isinstance(failure, pytest.fail.Exception):
        return pytest.TestReport.from_item_and_call(item, call)
    passing = copy(call)
    passing.excinfo = None
    report = pytest.TestReport.from_item_and_call(item, passing)
    report.outcome, report.longrepr = "failed", failure.msg
    return report
