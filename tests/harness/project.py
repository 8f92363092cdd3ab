"""A user's project, with a scripted agent and a scripted grader to run it against."""

import json
import shutil
import signal
import subprocess
import sys
import textwrap

import yaml
from PIL import Image, ImageDraw

import pytest_mka

MODELS = ["fable", "astra", "carbon"]
"""One for each protocol but Gemini's own, which `carbon` gets from a server without Chat."""

RUBRIC = [
    {"id": "a", "text": "Gives the span.", "reference": "12 m", "weight": 5, "split": "climb"},
    {"id": "b", "text": "Names the grade.", "weight": 3, "split": "regression"},
    {"id": "c", "text": "Is polite.", "weight": 2, "split": "regression"},
]


def drawing(path, size=(600, 400), colour="red"):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).rectangle((0, 0, size[0] // 2, size[1] // 2), fill=colour)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(textwrap.dedent(content).encode() if is_text else content)


def as_an_artifact(folder):
    """Without dot files, empty folders or the right to execute."""
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir():
            if path.name.startswith(".") or not any(path.iterdir()):
                shutil.rmtree(path)
        elif path.name.startswith("."):
            path.unlink()
        else:
            path.chmod(0o644)


class Project:
    def __init__(self, pytester, agent, grader):
        self.pytester = pytester
        self.path = pytester.path
        self.store = self.path / "mka-results"
        self.agent = agent
        self.grader = grader
        self.ini()

    def ini(self, *lines):
        self.pytester.makeini("\n".join(["[pytest]", *lines]))

    def task(self, name="finance/beam", rubric=RUBRIC, files=None, **keys):
        """Write a task, or write it over."""
        folder = self.path / "suite" / name
        content = {"prompt": f"Do {name}.", "rubric": rubric, **keys}
        write(folder, {"task.yaml": yaml.safe_dump(content, sort_keys=False), **(files or {})})
        return folder

    def arguments(self, *extra, model="carbon", grader="luna"):
        return [
            f"--mka-model={model}",
            f"--mka-base-url={self.agent.url}",
            f"--mka-grader={grader}",
            f"--mka-grader-base-url={self.grader.url}",
            "--mka-json=out.json",
            *extra,
        ]

    def run(self, *extra, **models):
        """pytest in this process, which spares the SDKs' import. Requests are counted anew."""
        self._reset()
        return self.pytester.runpytest_inprocess(*self.arguments(*extra, **models))

    def run_apart(self, *extra, **models):
        self._reset()
        return self.pytester.runpytest_subprocess(*self.arguments(*extra, **models), timeout=240)

    def evaluate(self, tasks="suite", **options):
        """The same run from Python."""
        self._reset()
        urls = {"base_url": self.agent.url, "grader_base_url": self.grader.url}
        return pytest_mka.evaluate(tasks, **{"model": "carbon", **urls, **options})

    def grade(self, task="suite/finance/beam", *work, **options):
        self._reset()
        return pytest_mka.grade(task, *work, **{"grader_base_url": self.grader.url, **options})

    @property
    def requests(self):
        return self.agent.requests + self.grader.requests

    def start(self, *extra, **models):
        """pytest in a process group of its own, to be signalled."""
        return subprocess.Popen(
            [sys.executable, "-m", "pytest", *self.arguments(*extra, **models)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # A shell's background job, as CI may be, ignores Ctrl-C, and so would its children.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    @property
    def results(self):
        return json.loads((self.path / "out.json").read_text())

    @property
    def verdicts(self):
        return {verdict["criterion"]: verdict for verdict in self.results["verdicts"]}

    @property
    def attempt(self):
        [attempt] = self.results["attempts"]
        return attempt

    @property
    def attempt_folder(self):
        return self.store / self.attempt["folder"]

    def run_results(self, run="carbon"):
        return json.loads((self.store / run / "results.json").read_text())

    def _reset(self):
        self.agent.requests.clear()
        self.grader.requests.clear()
        (self.path / "out.json").unlink(missing_ok=True)
