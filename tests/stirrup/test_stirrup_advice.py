import pytest

from harness.scripts import Refuse, Say, call, steps


@pytest.mark.parametrize("model", ["fable", "carbon"])
def test_a_model_whose_reply_is_withheld_is_told_and_the_attempt_resumes(project, run, model):
    project.agent.speaks.discard("completions")
    work = call("code_exec", cmd="true")

    def once_told(seen):
        return work if "was empty" in seen.prompts[-1] else Say()

    project.agent.script = steps(work, once_told, Refuse(400))
    run(model=model).assert_outcomes(errors=3)
    assert [seen.turn for seen in project.agent.requests] == [0, 1, 1, 1, 2]

    project.agent.script = steps(call("finish", reason="Done.", paths=[]))
    run(model=model).assert_outcomes(passed=3)
    assert [seen.turn for seen in project.agent.requests] == [2]
