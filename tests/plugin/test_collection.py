import json
import sys
from xml.etree import ElementTree

import pytest

from harness.project import RUBRIC, write
from harness.scripts import grade

BEAM = "suite/finance/beam/task.yaml"
PUBLIC = "tasks/task_" + "0123456789abcdef" * 2
BOOM = "raise SystemExit('this file was imported')"


def public_task(project, vertical="Logistics & Mapping", folder=PUBLIC):
    def criterion(text, weight, tags):
        return {
            "description": text,
            "justification": f"Because {text}",
            "criterion_weight": weight,
            "weight": "Major",
            "grading_target": "Final Answer Only (No Files)",
            "criterion_tags": tags,
            "dependencies": ["criterion 1"],
        }

    metadata = {
        "TaskID": folder.removeprefix("tasks/"),
        "Prompt": "Rank the roofs.",
        "Vertical": vertical,
        "Domain": "GIS",
        "Role": "Analyst",
        "Task Goal": "A ranking",
        "Input_files": "map.txt, roofs, north.csv",
        "Something new": 1,
    }
    rubrics = {
        "criterion 1": criterion("Ranks.", 4, ["Climb"]),
        "criterion 2": criterion("Explains.", 1, ["accuracy", "regression"]),
    }
    files = {"metadata.json": json.dumps(metadata), "rubrics.json": json.dumps(rubrics)}
    write(project.path / folder, files | {"input/map.txt": "m", "input/roofs, north.csv": "r"})


def collected(project, *arguments):
    result = project.pytester.runpytest("--collect-only", "-q", *arguments)
    return [line for line in result.outlines if "::" in line]


def test_each_criterion_is_an_item_and_later_repeats_are_prefixed(project):
    project.task()
    assert collected(project, "--mka-repeat=2") == [
        f"{BEAM}::test_criterion[{name}]" for name in ("a", "b", "c", "r2-a", "r2-b", "r2-c")
    ]


def test_the_agent_runs_in_a_module_scoped_fixture(project):
    project.task()
    result = project.run("--setup-show")
    assert result.stdout.str().count("SETUP    M mka_attempt") == 1
    assert len(project.agent.requests) == 1


@pytest.mark.parametrize(
    ("arguments", "number"),
    [
        (["-k", "finance"], 3 + 3 + 2),
        (["-m", "domain(name='finance')"], 3 + 2),
        (["-k", "logistics_mapping"], 2),
        (["-m", "regression"], 2 + 2 + 1 + 1),
        (["-m", "climb and domain(name='business')"], 1),
        ([f"{BEAM}::test_criterion[b]"], 1),
        ([f"{PUBLIC}/metadata.json::test_criterion[criterion 2]"], 1),
        (["-o", "python_functions=check_*"], 10),
    ],
)
def test_selection_in_both_layouts(project, arguments, number):
    project.task()
    project.task("business/refinance-plan")
    public_task(project)
    public_task(project, "Finance", "tasks/task_" + "f" * 32)
    assert len(collected(project, "--strict-markers", *arguments)) == number


def test_a_public_task_runs_as_downloaded(project):
    public_task(project)
    project.grader.script = grade(unmet=["criterion 2"])

    project.run().assert_outcomes(passed=1, failed=1)

    assert project.results["wsr"] == {"overall": 0.8, "regression": 0, "climb": 1}
    assert "input/roofs, north.csv" in project.agent.requests[0].prompts[0]
    assert project.grader.requests[0].criteria[0]["reference"] == "Because Ranks."


def test_data_and_the_store_are_never_collected_or_imported(project):
    traps = {"conftest.py": BOOM, "test_x.py": BOOM, "task.yaml": "prompt: ["}
    folders = ("input", "reference", "input/tests", "flawed/one")
    folder = project.task(files={f"{f}/{n}": text for f in folders for n, text in traps.items()})
    public_task(project)
    write(project.path / PUBLIC / "input", traps)
    project.run("--mka-agent=reference")
    project.run("--mka-agent=reference", "--mka-store=elsewhere")
    assert list(project.store.rglob("conftest.py"))

    assert len(collected(project, "--doctest-modules")) == 5
    assert len(collected(project, *map(str, folder.iterdir()))) == 3
    inside = project.pytester.runpytest(folder / "input/test_x.py")
    assert inside.ret == pytest.ExitCode.USAGE_ERROR


def test_collection_opens_no_input_and_imports_no_sdk(project):
    project.task(files={"input/scan.pdf": "x", "reference/answer.md": "y"})
    public_task(project)
    project.pytester.makeconftest(
        """
        import sys
        opened = []
        sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))

        def pytest_unconfigure():
            print("yaml:", any(path.endswith("task.yaml") for path in opened))
            print("data:", [path for path in opened if "/input/" in path or "/reference/" in path])
            print("sdks:", sorted({"anthropic", "openai", "genai_prices"} & sys.modules.keys()))
        """
    )
    result = project.run_apart("--collect-only", "--mka-fail-under=overall=50")
    assert result.ret == 0
    assert result.outlines[-3:] == ["yaml: True", "data: []", "sdks: []"]
    assert not project.store.exists()


@pytest.mark.parametrize("extra", [[], ["-n1", "-o", "mka_model=carbon"]])
def test_a_project_with_no_tasks_is_left_alone(pytester, monkeypatch, extra):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    write(pytester.path, {"ci/task.yaml": "apiVersion: tekton.dev/v1\nkind: Task\n"})
    pytester.makepyfile(
        """
        import sys
        def test_nothing_heavy():
            assert not {"anthropic", "openai", "genai_prices", "pymupdf"} & sys.modules.keys()
        """
    )
    before = set(pytester.path.rglob("*"))
    result = pytester.run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-q", *extra)
    result.assert_outcomes(passed=1)
    assert "mka" not in result.stdout.str() + result.stderr.str()
    assert {path.name for path in set(pytester.path.rglob("*")) - before} == {"stdout", "stderr"}


def test_without_an_agent_criteria_are_skipped_and_nothing_is_written(project):
    project.task()
    result = project.pytester.runpytest("-rs")
    result.assert_outcomes(skipped=3)
    result.stdout.fnmatch_lines([f"SKIPPED *{BEAM}:*add --mka-model=*"])
    assert not project.store.exists()


def test_a_failure_shows_the_criterion_and_no_traceback(project):
    project.task(rubric=[RUBRIC[0] | {"split": "regression"}])
    project.grader.script = grade(unmet="a")
    result = project.run()
    result.stdout.fnmatch_lines(
        [
            "*_ test_criterion[[]a] _*",
            "not met: Gives the span.",
            "weight: 5, regression",
            "reference: 12 m",
            "reason: I saw it.",
            "=* short test summary info =*",
        ],
        consecutive=True,
    )


def test_last_failed_reruns_the_failures_for_free(project):
    project.task()
    project.task("science/gel", rubric=RUBRIC[2:])
    project.grader.script = grade(unmet="ab")
    project.run().assert_outcomes(passed=2, failed=1, xfailed=1)

    project.run("--lf").assert_outcomes(failed=1)

    assert project.agent.requests == project.grader.requests == []
    assert len(project.run_results()["verdicts"]) == 4
    project.run("--ff").assert_outcomes(passed=2, failed=1, xfailed=1)


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_junit_has_weight_split_and_reason(project, extra):
    project.task()
    project.grader.script = grade(unmet="ab")
    project.run("--junitxml=junit.xml", *extra)
    cases = ElementTree.parse(project.path / "junit.xml").iter("testcase")
    assert {
        case.get("name"): [(p.get("name"), p.get("value")) for p in case.iter("property")]
        for case in cases
    } == {
        f"test_criterion[{c['id']}]": [
            ("weight", str(c["weight"])),
            ("split", c["split"]),
            ("reason", "I saw it."),
        ]
        for c in RUBRIC
    }


@pytest.mark.parametrize("extra", [[], ["-n2"]])
def test_a_bad_task_stops_the_run_before_a_good_one_is_paid_for(project, extra):
    project.task()
    project.task("science/gel", rubric=[{"text": "Reads it.", "wieght": 2}])
    result = project.run(*extra)
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["*gel/task.yaml, line 4: *'wieght'. Did you mean 'weight'?"])
    assert "Traceback" not in result.stdout.str()
    assert project.agent.requests == []


def test_two_tasks_cannot_share_an_id(project):
    project.task(id="same")
    project.task("science/gel", id="same")
    project.run().stdout.fnmatch_lines(["*gel/task.yaml: *beam/task.yaml has the id 'same' too*"])


def test_an_id_cannot_clash_with_a_repeat(project):
    project.task(rubric=[RUBRIC[0], RUBRIC[1] | {"id": "r2-a"}])
    assert len(collected(project)) == 2
    project.run("--mka-repeat=2").stdout.fnmatch_lines(["*'r2-a' is also that of a repeat*"])


def test_a_criterion_that_the_user_skips_is_not_paid_for(project):
    project.task()
    project.pytester.makeconftest(
        """
        import pytest
        def pytest_collection_modifyitems(items):
            items[0].add_marker(pytest.mark.skip(reason="disputed"))
        """
    )
    project.run().assert_outcomes(passed=2, skipped=1)
    assert project.grader.requests[0].ids == ["b", "c"]
    assert project.verdicts["a"]["status"] == "skipped"
