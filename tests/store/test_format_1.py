"""format-1/ was written by the first release, with scripted models. Never write it again."""

import json
import shutil
from pathlib import Path

import pytest

import pytest_mka
from pytest_mka.cli import main
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.results_file import read_results
from pytest_mka.store.splits import read_splits
from pytest_mka.store.verdicts import GradingFolder, VerdictFile

FIXTURE = Path(__file__).with_name("format-1")


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(FIXTURE / "store", tmp_path / "store")


def holds(whole, part):
    """Later releases may add keys."""
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("run", ["scripted", "reference"])
def test_results_open_whole(store, run):
    stored = json.loads((store / run / "results.json").read_text())
    assert holds(read_results(store / run).model_dump(mode="json"), stored)


def test_attempts_transcripts_and_verdicts_open_whole(store):
    done, unfinished = (
        AttemptFolder(store / a.folder) for a in read_results(store / "scripted").attempts
    )
    attempt, transcript = done.load(), done.transcript()
    assert (attempt.answer, attempt.files["memo.txt"].read_text()) == (
        "It is 12 m.",
        "Grade S355.\n",
    )
    assert attempt.spend == transcript.spend
    assert transcript.base64_of(transcript.results[0].images[0]).startswith("iVBOR")
    assert [vote.met for vote in VerdictFile(done).votes.values()] == [False, True, True]
    [grader] = (done.path / "grading").iterdir()
    [conversation] = GradingFolder.all_of(done, grader.name)
    assert conversation.spend == conversation.transcript().spend
    assert (unfinished.load(), unfinished.transcript().spend.turns) == (None, 2)


def test_the_commands_read_it(store, capsys):
    assert main(["score", "reference", f"--store={store}", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["wsr"] == {
        "overall": 0.75,
        "regression": 1,
        "climb": 0,
    }
    assert set(read_splits(FIXTURE / "splits.json").tasks) == {"finance/beam", "science/gel"}


def test_its_attempts_are_still_reused(project, store):
    (store / "suite").rename(project.path / "suite")
    project.run("--mka-agent=reference", f"--mka-store={store}")
    assert [attempt["reused"] for attempt in project.results["attempts"]] == [True, True]


def test_the_first_releases_names_are_still_there():
    names = """Answer Assignment Cell Completed MkaError Reply Request Room Submission SubmittedFile
    Tokens ToolCall TransientFault read_labels read_run"""
    assert set(names.split()) < set(pytest_mka.__all__)
    assert all(getattr(pytest_mka, name) for name in pytest_mka.__all__)
    assert pytest_mka.TransientFault is pytest_mka.TransientError
    assert pytest_mka.Room.furnish is pytest_mka.SandboxFolders.create
