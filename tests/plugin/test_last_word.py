"""A grader that corrects itself is taken at its last word."""

import pytest

from harness.scripts import Refuse, Say, grade, record, shell, steps


def recording(said="", *calls, **verdicts):
    return Say(said, [*calls, *record(verdicts).calls])


def quoting(name, met):
    verdict = {"id": name, "met": met, "reason": "Seen.", "evidence": [{"quote": "invented"}]}
    return Say(calls=[("record_verdicts", {"verdicts": [verdict]})])


ALL = record(dict.fromkeys("abc", True))
RETRACTS = Say("On reflection, a is not met.")
STANDS = Say("They stand.")
CASES = {
    "in the same reply": ([recording("", *ALL.calls, a=False)], False, 1),
    "after a look in the same reply": (
        [recording("", *ALL.calls, *shell("true").calls, a=False)],
        False,
        1,
    ),
    "in a call whose quote is questioned": (
        [record({"a": False}), quoting("a", True), record({"b": True, "c": True}), STANDS, STANDS],
        True,
        5,
    ),
    "in words before its next call": (
        [record({"a": True}), recording(RETRACTS.text, b=True, c=True), record({"a": False})],
        False,
        3,
    ),
    "in words alone": (
        [record({"a": True}), RETRACTS, record({"b": True, "c": True}), record({"a": False})],
        False,
        4,
    ),
    "in words about a questioned quote": (
        [
            Say(calls=quoting("a", True).calls + record({"b": True, "c": True}).calls),
            RETRACTS,
            record({"a": False}),
        ],
        False,
        3,
    ),
    "not at all, when asked": (
        [record({"a": True}), recording("Now the rest.", b=True, c=True), STANDS],
        True,
        3,
    ),
    "with a look, when asked": (
        [
            record({"a": True, "b": True}),
            recording("Hm.", c=True),
            shell("true"),
            record({"a": False}),
        ],
        False,
        4,
    ),
    "no need to ask": ([recording("Here they are.", a=True, b=True, c=True)], True, 1),
}


@pytest.mark.parametrize(("replies", "met", "requests"), CASES.values(), ids=CASES)
def test_it_corrects_a_verdict(project, replies, met, requests):
    project.task()
    project.grader.script = steps(*replies)
    graded = project.grade(answer="12 m")
    assert [verdict.met for verdict in graded.verdicts] == [met, True, True]
    assert len(project.requests) == requests


def test_a_break_before_the_last_word_does_not_make_the_first_final(project):
    project.task()
    replies = CASES["in words before its next call"][0]
    project.grader.script = steps(*replies[:2], Refuse(503))
    assert project.grade(answer="12 m", store="kept", retry_for=0.1).wsr is None
    project.grader.script = steps(*replies)
    assert project.grade(answer="12 m", store="kept").wsr == 0.5
    assert [seen.turn for seen in project.requests] == [2]


def test_nothing_in_its_sandbox_names_the_model(project):
    project.task()
    look = "cat /proc/self/mountinfo /proc/1/cmdline; env; ls -laR /run/mka/cache /workspace"
    project.grader.script = steps(shell(look), grade())
    project.run("--mka-store=gemini-store")
    [seen] = project.grader.results
    assert "/workspace/submission" in seen
    assert "carbon" not in seen and "gemini" not in seen
