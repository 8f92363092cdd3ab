import os
import pty
import subprocess
import sys
import termios
import threading
from contextlib import suppress

import pyte
import pytest

from harness.processes import eventually
from harness.scripts import finish, grade, shell, steps
from pytest_mka.report import live
from pytest_mka.report.progress import Progress


class Terminal:
    """Runs a command on a pseudo-terminal, and keeps what a person would see."""

    def __init__(self, command, lines):
        self._screen = pyte.HistoryScreen(100, lines, history=1000)
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(ours, (lines, 100))
        env = {name: value for name, value in os.environ.items() if name not in ("CI", "COLUMNS")}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(command, env=env | {"TERM": "xterm"}, **streams)
        os.close(theirs)
        self._reader = threading.Thread(target=self._read, args=(ours,))
        self._reader.start()

    def _read(self, descriptor):
        stream = pyte.ByteStream(self._screen)
        # Linux ends a pseudo-terminal with an error.
        with os.fdopen(descriptor, "rb", buffering=0) as file, suppress(OSError):
            while chunk := file.read(4096):
                stream.feed(chunk)

    def text(self):
        rows = [
            *self._screen.history.top,
            *(self._screen.buffer[y] for y in range(self._screen.lines)),
        ]
        return "\n".join("".join(row[x].data for x in range(100)).rstrip() for row in rows)

    def finish(self):
        self.process.wait(200)
        self._reader.join()
        return self.text()


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_a_terminal_shows_running_tasks_and_is_left_as_pytest_wrote_it(project, extra):
    project.task()
    project.task("science/gel")
    seen_it = threading.Event()
    work = steps(shell("echo '\x1b[2J' measuring"), finish())

    def script(seen):
        if seen.turn and "gel" in seen.prompts[0]:
            seen_it.wait(200)
        return work(seen)

    project.agent.script, project.grader.script = script, grade("a")
    terminal = Terminal([sys.executable, "-m", "pytest", *project.arguments(*extra)], lines=8)
    wanted = [
        "1 of 2 done, 1 running",
        "to go",
        "science/gel  agent  turn 1",
        r"echo '\x1b[2J' meas",
    ]
    was_shown = eventually(lambda: all(part in terminal.text() for part in wanted), 150)
    during = terminal.text()
    seen_it.set()
    after = terminal.finish()

    assert was_shown, during
    assert "1 running" not in after and "measuring" not in after
    assert "test session starts" in after and "4 passed, 2 xfailed" in after
    [last_progress] = [line for line in after.splitlines() if line.endswith("[100%]")]
    assert last_progress.split()[-2] == ("x..x.." if extra else "x..")


def test_a_log_gets_a_line_now_and_then_and_one_for_each_task(project, monkeypatch):
    monkeypatch.setattr(live, "_LOG_SECONDS", 0.1)
    project.task()
    project.agent.script = steps(shell("sleep 0.5"), finish())
    project.grader.script = grade("a")
    result = project.run()
    result.stdout.fnmatch_lines(
        [
            "mka: 0 of 1 done, 1 running, * s, cost $*; finance/beam (agent, turn 1)",
            "mka: [[]1/1] finance/beam: WSR 50.0%, *, cost $0.0*",
        ]
    )
    assert "\x1b" not in result.stdout.str()
    assert "mka: [1/1]" not in project.run().stdout.str()


def test_the_estimate_takes_the_rest_to_be_like_the_finished():
    events = []
    progress = Progress(attempts=4, started=0, news=lambda: [events.pop(0) for _ in events[:]])
    for task, started, dollars in (("a", 0, 6.0), ("b", 400, 2.0)):
        attempt = {"attempt": [task, 1]}
        events.append(attempt | {"phase": "agent", "turns": 0, "time": started})
        events.append(attempt | {"usd": dollars, "action": "shell ls"})
    progress.finish(("a", 1), [], now=600)
    assert progress.line(now=600).startswith(
        "1 of 4 done, 1 running, 10.0 min, cost $8.00; about 26.7 min and $16.00 to go"
    )
