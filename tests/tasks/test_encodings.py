"""Users' files and submitted files are decoded by two modules, which must agree."""

import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harness.project import write
from pytest_mka.common import user_files
from pytest_mka.common.errors import FileError, GuessedEncodingWarning
from pytest_mka.documents import decoding
from pytest_mka.tasks.reader import read_task

GUESSED = [
    ("cp1250", "Podaje łączną kwotę zamówienia."),
    ("cp1250", "Uvádí správnou částku."),
    ("cp1251", "Указывает верную сумму."),
    ("cp1252", "Uses the client’s “own” words – briefly."),
    ("cp1252", "Gives the café’s cost in £."),
    ("cp1252", "Größe der Tür stimmt."),
    ("cp932", "合計金額が正しい。"),
    ("gb18030", "给出正确的总金额。"),
    ("cp949", "총 금액이 정확하다."),
    ("big5", "給出正確的總金額。"),
    ("mac-roman", "Le résumé est très clair."),
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


def task_with(folder, text, encoding):
    rubric = f"Criterion,Weight\r\n{text},2\r\n".encode(encoding)
    write(folder, {"task.yaml": "prompt: Do it.", "rubric.csv": rubric})
    return folder / "task.yaml"


@pytest.mark.parametrize(("encoding", "text"), GUESSED)
def test_an_older_encoding_is_read_and_named(tmp_path, encoding, text):
    said = rf"rubric\.csv: .* read as {encoding}.* Save it as UTF-8"
    with pytest.warns(GuessedEncodingWarning, match=said):
        task = read_task(task_with(tmp_path, text, encoding))
    assert task.criteria[0].text == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_without_a_warning(tmp_path, encoding):
    text = "Größe 合計 и €5"
    assert read_task(task_with(tmp_path, text, encoding)).criteria[0].text == text


@pytest.mark.filterwarnings("ignore:.*which is a guess")
@pytest.mark.parametrize(("encoding", "line"), GUESSED)
def test_both_readers_make_the_same_guess(tmp_path, encoding, line):
    text = f"Criterion,Weight\n{line},2\n"
    (path := tmp_path / "a.csv").write_bytes(data := text.encode(encoding))
    assert user_files.decode(path) == decoding.decode(data)[0] == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_is_read_however_late_the_first_accent_comes(tmp_path, encoding):
    text = "Criterion,Weight\n" + "Is short and clear.,1\n" * 20_000 + "Zoë,2\n"
    (path := tmp_path / "a.csv").write_bytes(data := text.encode(encoding))
    assert user_files.decode(path) == decoding.decode(data)[0] == text


def test_both_readers_choose_among_the_same_encodings():
    assert user_files._ENCODINGS == decoding._ENCODINGS


@pytest.mark.filterwarnings("error")
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("")
@example("é")
@example("+/v8 and +AOk-")
@example("%PDF-1.7 is the café's format")
@example("# coding: cp1251\né")
@example("\x1b[1mbold\x1b[0m")
@example("one page\fand the next")
@example("a: b\n\x1a")
def test_utf_8_is_never_misread(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "short.txt").write_bytes(text.encode())
    assert user_files.decode(path) == text
    assert decoding.decode(text.encode()) == (text, "utf-8")


def test_a_mixture_of_encodings_does_not_pass_in_silence(tmp_path):
    (path := tmp_path / "rubric.csv").write_bytes("Café,1\n".encode() + b"Th\xe9,1")
    with pytest.warns(GuessedEncodingWarning, match="Save it as UTF-8"):
        user_files.decode(path)


def test_what_is_not_text_is_refused(tmp_path):
    (path := tmp_path / "task.yaml").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(FileError, match=r"task\.yaml, line 1: .* Save it as UTF-8"):
        read_task(path)


@pytest.mark.filterwarnings("default")
def test_the_command_warns_in_one_plain_line(mka, tmp_path):
    task_with(tmp_path / "law/permit", "Указывает верную сумму.", "cp1251")
    [line] = mka("lint", "law").err.splitlines()
    assert line.startswith("mka: warning: ")
    assert "rubric.csv: it is not UTF-8, so it was read as cp1251" in line


@pytest.mark.parametrize(("action", "status"), [("default", 0), ("error", 2)])
def test_pytest_shows_the_warning_and_never_a_traceback(tmp_path, action, status):
    task_with(tmp_path / "law/permit", "Указывает верную сумму.", "cp1251")
    command = [sys.executable, "-m", "pytest", "law", "--collect-only", "-W", action]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert "rubric.csv: it is not UTF-8, so it was read as cp1251" in done.stdout
    assert ("warnings summary" in done.stdout) == (action == "default")
    assert "Traceback" not in done.stdout + done.stderr


def test_chardet_is_not_imported_until_a_file_is_read():
    script = "import sys, pytest_mka.cli, pytest_mka.tasks.reader; print('chardet' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
