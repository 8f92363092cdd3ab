import json
import sys

from harness.project import RUBRIC
from harness.scripts import record

A, B, C = RUBRIC
TWINS = {
    "reference/answer.md": "Right.",
    "checks.py": "def polite(submission): assert 'Rude' not in submission.answer",
    **{f"flawed/{name}/answer.md": f"{name.title()}." for name in ("blatant", "rude", "subtle")},
    "flawed/blatant.yaml": "fault: The span is wrong.\nfails: [a]",
    "flawed/rude.yaml": "fault: It is rude.\nfails: [c]",
    "flawed/subtle.yaml": "fault: The grade is wrong.\nfails: [a, b]",
}


def calibrate(project, *extra):
    url = f"--mka-grader-base-url={project.grader.url}"
    command = ["import sys, pytest_mka.cli as cli; sys.exit(cli.main())", "calibrate", "suite"]
    return project.pytester.run(sys.executable, "-c", *command, "--grader", "luna", url, *extra)


def test_it_counts_caught_faults_and_failed_good_work_of_the_model_alone(project):
    project.task(rubric=[A, B, C | {"check": "polite"}], files=TWINS)

    def short_sighted(seen):
        faults = (
            {"a"} if "Blatant." in seen.prompts[0] else {"b"} if "Right." in seen.prompts[0] else ()
        )
        return record({name: name not in faults for name in seen.ids})

    project.grader.script = short_sighted
    result = calibrate(project)
    result.stdout.fnmatch_lines(
        ["Planted faults caught: 1 of 3 criteria", "Good work failed: 1 of 2 criteria"]
    )
    assert [seen.ids for seen in project.grader.requests] == [["a"], ["a", "b"], ["a", "b"]]

    found = json.loads(calibrate(project, "--json").stdout.str())
    assert (found["caught"], found["agreement"]["agreement"]) == (1, 2 / 5)
    assert len(project.grader.requests) == 3


def test_each_twin_is_a_repeat_and_a_task_without_twins_has_no_tests(project):
    project.task(rubric=[A, B, C | {"check": "polite"}], files=TWINS)
    project.task("science/plain")
    project.run("--mka-agent=flawed", "-m", "mka_check").assert_outcomes(
        passed=2, failed=1, deselected=6
    )
    assert [verdict["met"] for verdict in project.results["verdicts"]] == [True, False, True]


def test_a_twin_that_names_no_criterion_is_a_collection_error(project):
    project.task(files=TWINS | {"flawed/rude.yaml": "fault: x\nfails: [d]"})
    project.run("--mka-agent=flawed").stdout.fnmatch_lines(
        ["*rude.yaml, line 2: *no criterion 'd'*"]
    )
