"""The private parts of pytest that the plugin leans on. These fail first if one of them changes.

Others have tests of their own: `_getobj` and `known_args_namespace` in test_collection.py,
`rewrite_asserts` in test_checks.py, the writer's `_file` in test_live_view.py, and xdist's
channel, scheduler and `dsession` in test_xdist.py, test_machines.py and test_kills.py.
"""

from types import SimpleNamespace

from harness.scripts import grade
from pytest_mka.report.live import LiveView
from pytest_mka.report.progress import Progress

_OBSERVER = """
import pytest

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed:
        print("\\nseen", call.excinfo.typename, type(report.longrepr).__name__, item.location)
    return report

def pytest_terminal_summary(terminalreporter):
    kept = terminalreporter.stats.get("", [])
    print("kept", [report.when for report in kept if report.duration < 0.1])

@pytest.fixture(autouse=True)
def noisy(request):
    yield
    if request.node.name.endswith("[b]"):
        print("torn down")
"""


def test_a_failure_is_plain_text_at_its_line_and_only_dull_reports_are_dropped(project):
    project.task()
    project.grader.script = grade("b")
    project.pytester.makeconftest(_OBSERVER)
    project.run().stdout.fnmatch_lines(
        [
            "seen Failed str ('suite/finance/beam/task.yaml', 7, 'test_criterion[[]b]')",
            "*Captured stdout teardown*",
            "torn down",
            "kept [[]'teardown']",
        ]
    )


def test_without_the_writers_file_there_are_plain_lines():
    lines = []
    writer = SimpleNamespace(line=lines.append, flush=list, width_of_current_line=0)
    view = LiveView(writer, Progress(1, 0, list))
    view.log("half way")
    view.close()
    assert lines == ["mka: half way"]
