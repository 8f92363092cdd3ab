"""`mka generate`, on small tasks such as a user would write."""

import json
import subprocess
import sys

import pytest

from pytest_mka.cli import main
from pytest_mka.tasks.reader import read_task

BUILD = """
def build(seed, folder):
    (folder / "input").mkdir()
    (folder / "input/seed.txt").write_text(str(seed))
    (folder / "reference").mkdir()
    (folder / "reference/answer.md").write_text(str(seed))
    (folder / "task.yaml").write_text(TASK)
"""
TASK = """\
prompt: |
  Read the number.
    Répondez: 1.10
rubric:
- {id: 007, text: no, reference: 1.10, weight: 2, check: echoes}
"""
CHECKS = """
from .wanted import NUMBER

def echoes(submission):
    assert submission.answer == NUMBER.read_text()
"""
WANTED = "import pathlib\nNUMBER = pathlib.Path(__file__).with_name('input') / 'seed.txt'"


@pytest.fixture
def suite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_task(tmp_path / "suite/maths/echo")
    return tmp_path / "suite"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def write_task(folder, more="", task=TASK):
    """`more` is added to the end of build.py, so indented lines extend `build`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "build.py").write_text(f"TASK = {task!r}\n{BUILD}{more}\n")
    (folder / "task.yaml").write_text(task)
    (folder / "checks.py").write_text(CHECKS)
    (folder / "wanted.py").write_text(WANTED)


def generate(options):
    return main(["generate", *options.split()])


def tasks_in(folder):
    return [read_task(path) for path in sorted(folder.rglob("task.yaml"))]


def seeds_in(folder):
    return {t.id: int((t.input_folder / "seed.txt").read_text()) for t in tasks_in(folder)}


def test_variants_have_their_own_ids_and_seeds_and_share_a_family(suite, out, capsys):
    write_task(suite / "other/place", task=f"id: ../mine\ndomain: law\n{TASK}")
    assert generate("suite --variants 3 --seed 1 --out out") == 0
    families = sorted((task.family, task.domain) for task in tasks_in(out))
    assert families == [("../mine", "law")] * 3 + [("maths/echo", "maths")] * 3
    seeds = seeds_in(out)
    assert len(seeds) == len(set(seeds.values()) - {1}) == 6
    shown = capsys.readouterr().out
    assert "[1/6]" in shown
    assert shown.endswith("Built 6 variants in out.\n")


def test_the_brief_and_the_rubric_stay_as_typed(suite, out):
    generate("suite --out out")
    [original], [variant] = tasks_in(suite), tasks_in(out)
    assert (variant.prompt, variant.criteria) == (original.prompt, original.criteria)


def test_variants_run_beside_their_original_with_its_checks(suite, tmp_path):
    generate("suite --in-place")
    generate("suite --variants 2 --out out")
    options = "suite out --mka-agent=reference --mka-grader=none --mka-json=results.json"
    subprocess.run([sys.executable, "-m", "pytest", *options.split()], check=True)
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert [verdict["met"] for verdict in results["verdicts"]] == [True] * 3
    assert [task["family"] for task in results["tasks"]].count("maths/echo") == 2


def test_a_seed_gives_the_same_variants_whatever_else_is_asked_for(suite, tmp_path):
    write_task(suite / "art/first")
    generate("suite --variants 3 --seed 5 --out all")
    generate("suite/maths/echo --variants 2 --seed 5 --out few --jobs 1")
    generate("suite --variants 3 --seed 6 --out next")
    everything, few, others = (seeds_in(tmp_path / name) for name in ("all", "few", "next"))
    assert len(few) == 2
    assert few.items() < everything.items()
    assert not others.keys() & everything.keys()
    assert not set(others.values()) & set(everything.values())


def test_the_order_of_a_set_is_the_same_in_every_build(suite, out):
    write_task(suite / "maths/echo", "    (folder / 'set').write_text(str(set('abcdefghij')))")
    generate("suite --variants 3 --out out")
    assert len({path.read_text() for path in out.rglob("set")}) == 1


def test_with_no_seed_a_random_one_is_printed(suite, tmp_path, capsys):
    generate("suite --out first")
    seed = capsys.readouterr().out.splitlines()[0].split()[-1]
    generate(f"suite --out again --seed {seed}")
    generate("suite --out other")
    first, again, other = (seeds_in(tmp_path / name) for name in ("first", "again", "other"))
    assert first == again != other


def test_builds_run_at_the_same_time(suite):
    meet = """\
    import pathlib, time
    pathlib.Path(f"{seed}.here").touch()
    for _ in range(600):
        if len(list(pathlib.Path().glob("*.here"))) == 2:
            return
        time.sleep(0.1)
    raise TimeoutError"""
    write_task(suite / "maths/echo", meet)
    assert generate("suite --variants 2 --jobs 2 --out out") == 0


@pytest.mark.parametrize("named", ["suite", "suite/maths", "suite/maths/echo"])
def test_a_build_imports_from_its_folder_and_those_above(suite, named):
    for folder in (suite, suite / "maths", suite / "maths/echo"):
        (folder / f"in_{folder.name}.py").touch()
    write_task(suite / "maths/echo", "import in_suite, in_maths, in_echo")
    assert generate(f"{named} --out out") == 0


def test_two_tasks_may_have_modules_of_the_same_name(suite):
    for name in ("echo", "other"):
        write_task(suite / "maths" / name, f"import helper\nassert helper.NAME == {name!r}")
        (suite / "maths" / name / "helper.py").write_text(f"NAME = {name!r}")
    assert generate("suite --jobs 1 --out out") == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("    1 / 0", "ZeroDivisionError"),
        ("    import os; os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("    raise SystemExit(3)", "exited with status 3"),
        ("    (folder / 'task.yaml').unlink()", "wrote no task.yaml"),
        ("TASK = TASK.replace('weight: 2', 'weight: 9')", "task: task.yaml, line 5: the weight"),
        ("del build", "def build(seed, folder)"),
        ("def (", "SyntaxError"),
    ],
)
def test_a_failed_build_is_named_and_leaves_nothing(suite, out, capsys, fault, cause):
    write_task(suite / "broken/task", fault)
    assert generate("suite --build-seed 42 --out out") == 1
    shown = capsys.readouterr()
    assert "broken/task/build.py failed with seed 42" in shown.err
    assert cause in shown.err
    assert "Built 1 variant in out; 1 failed." in shown.out
    assert seeds_in(out) == {"maths/echo-seed-42": 42}
    assert list((out / "broken").iterdir()) == []


def test_a_second_run_builds_only_what_is_missing(suite, out, capsys):
    generate("suite --seed 5 --out out")
    [first] = tasks_in(out)
    (first.input_folder / "seed.txt").write_text("0")
    assert generate("suite --seed 5 --variants 2 --out out") == 0
    assert "Kept 1 variant built earlier." in capsys.readouterr().out
    assert [seed == 0 for seed in seeds_in(out).values()] == [True, False]


def test_other_work_in_a_variants_place_stops_everything(suite, out, capsys):
    write_task(suite / "art/first")
    mine = out / "maths/echo-seed-2/notes.txt"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    assert generate("suite --build-seed 2 --out out") == 2
    assert "choose another --out" in capsys.readouterr().err
    assert [path for path in out.rglob("*") if path.is_file()] == [mine]


def test_two_tasks_with_one_id_are_refused(suite, out, capsys):
    write_task(suite / "art/first", task=f"id: maths/echo\n{TASK}")
    assert generate("suite --out out") == 2
    assert "art/first/task.yaml. Change one" in capsys.readouterr().err
    assert not out.exists()


def test_in_place_replaces_what_the_build_writes_and_nothing_else(suite):
    home = suite / "maths/echo"
    (home / "task.yaml").unlink()
    (home / "input").mkdir()
    (home / "input/stale.txt").touch()
    (home / "notes.md").touch()
    assert generate("suite --in-place") == 0
    assert seeds_in(suite) == {"maths/echo": 1}
    assert (home / "task.yaml").read_text() == TASK
    assert (home / "notes.md").exists()
    assert not (home / "input/stale.txt").exists()
    assert list(home.parent.iterdir()) == [home]


def test_a_failed_rebuild_leaves_the_task_as_it_was(suite):
    generate("suite --in-place")
    write_task(suite / "maths/echo", "    (folder / 'input/seed.txt').write_text('2'); 1 / 0")
    assert generate("suite --in-place") == 1
    assert seeds_in(suite) == {"maths/echo": 1}


def test_only_a_tasks_own_build_py_is_run(suite, out, capsys):
    write_task(suite / "art/fixed")
    (suite / "art/fixed/build.py").unlink()
    write_task(suite / "art/fixed/input/quoted")
    (suite / "build.py").write_text("def build(setup_kwargs): ...")
    assert generate("suite --out out") == 0
    assert [task.family for task in tasks_in(out)] == ["maths/echo"]
    assert "Left out 1 task with no build.py" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ("nowhere --out out", "no such folder"),
        ("empty --out out", "no task here has a build.py"),
        ("suite --in-place --seed 2", "use --out"),
        ("suite --build-seed 2 --variants 3 --out out", "Leave out --seed and --variants"),
        ("suite --out suite/maths/echo/checks.py", "cannot write"),
    ],
)
def test_bad_requests_name_the_hint(suite, tmp_path, capsys, options, hint):
    (tmp_path / "empty").mkdir()
    assert generate(options) == 2
    assert hint in capsys.readouterr().err


@pytest.mark.parametrize("options", ["suite", "suite --variants 0 --out out"])
def test_incomplete_commands_are_usage_errors(suite, options):
    with pytest.raises(SystemExit, match="2"):
        generate(options)
