from pathlib import Path

from PIL import Image

OPTIONS = ("--mka-agent=reference", "--mka-grader=none")


def test_a_new_task_is_clean_passes_at_once_and_can_fail(pytester, mka, slow_imports):
    made = mka("new", "tasks/building/flooring")
    assert f"pytest tasks/building/flooring {' '.join(OPTIONS)}" in made.out
    assert mka("lint", "tasks").out == "0 findings in 1 task.\n"
    folder = Path("tasks/building/flooring").resolve()
    assert Image.open(folder / "input/plan.png").convert("L").getextrema() == (0, 255)
    pytester.runpytest_inprocess(folder, *OPTIONS).assert_outcomes(passed=2, skipped=1)

    (folder / "reference/order.json").write_text('{"area_m2": "24", "packs": 12}')
    pytester.runpytest_inprocess(folder, *OPTIONS).assert_outcomes(failed=2, skipped=1)


def test_new_overwrites_nothing(mka):
    assert mka("new", ".").status == 0
    Path("task.yaml").write_text("mine")
    for taken in (".", "task.yaml"):
        refused = mka("new", taken)
        assert refused.status == 2 and "Name a new or empty folder" in refused.err
    assert Path("task.yaml").read_text() == "mine"
