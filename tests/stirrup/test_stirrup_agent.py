"""The real Stirrup, against providers on loopback. No test calls its web tools."""

import json
import os
import signal

import pytest

from harness.processes import eventually, running
from harness.project import MODELS, drawing
from harness.scripts import Refuse, Say, call, first, steps
from harness.server import PROTOCOLS, USAGE
from pytest_mka.common import limits
from pytest_mka.records.spend import Tokens
from pytest_mka.store.attempt import AttemptFolder

each_protocol = pytest.mark.parametrize("model", MODELS)
OUTAGE = Refuse(400, "the provider is out of order")


def execute(cmd):
    return call("code_exec", cmd=cmd)


def finish(reason="Done.", paths=()):
    return call("finish", reason=reason, paths=list(paths))


def wants_summary(seen):
    return seen.ends_with_prompt and "approaching its limit" in seen.prompts[-1]


def was_summarised(seen):
    return any("So far so good." in prompt for prompt in seen.prompts)


def failing_once_at(number, script):
    """The request of this number is refused for good, which ends the attempt in an error."""
    numbers = iter(range(1, 1000))
    return lambda seen: OUTAGE if next(numbers) == number else script(seen)


def stored(project):
    return AttemptFolder(project.attempt_folder)


@each_protocol
def test_it_works_with_its_own_prompt_and_tools_and_the_cost_is_known(project, run, model):
    drawing(project.task() / "input/plan.png", size=(2000, 1000))
    project.agent.script = steps(
        call("view_image", path="input/plan.png"),
        execute("echo 12 > output/span; echo n > notes; echo out; touch input/new"),
        finish("It is 12 m.\n", ["output/span", "/workspace/notes"]),
    )
    run(model=model).assert_outcomes(passed=3)

    last = project.agent.requests[-1]
    assert "in 250 steps" in last.system and "\n- input/plan.png" in last.system
    assert last.prompts == ["Do finance/beam."]
    assert sorted(last.tools) == ["code_exec", "finish", "view_image"]
    [picture] = last.images
    assert (picture.size, picture.getpixel((5, 5))) == ((1414, 707), (255, 0, 0))
    assert "<stdout>out\n</stdout>" in last.results[1].text
    assert "Read-only file system" in last.results[1].text

    attempt = stored(project).load()
    assert (attempt.answer, sorted(attempt.files)) == ("It is 12 m.\n", ["notes", "span"])
    assert (attempt.ending, attempt.spend.turns) == ("finished", 3)
    assert attempt.spend.tokens.cache_read == 3 * USAGE.cache_read
    assert attempt.spend.cost_usd > 0
    kinds = [entry.kind for entry in stored(project).transcript().entries]
    assert kinds == ["start", *["reply", "result"] * 3]


@each_protocol
def test_mistakes_are_answered_in_the_order_of_the_calls(project, run, model):
    project.task(files={"input/a.pdf": "%PDF-1.4"})
    calls = [
        ("finish", {"reason": "Early.", "paths": ["absent", "link", "output"]}),
        ("code_exec", {"cmd": "ln -s input/a.pdf link"}),
        ("shell", {}),
        ("code_exec", '{"cmd": '),
        ("view_image", {"path": "input/a.pdf"}),
        ("view_image", {"path": "link"}),
    ]
    twice = Say(calls=finish().calls * 2)
    project.agent.script = steps(Say(calls=calls), twice, Say("Hm."), finish())
    run(model=model).assert_outcomes(passed=3)
    expected = [
        "do not exist: ['absent', 'link', 'output']",
        "<exit_code>0<",
        "not a valid tool",
        "arguments are not valid",
        "not an image",
        "symbolic link",
        *["multiple finish tools"] * 2,
    ]
    for words, result in zip(expected, project.agent.results, strict=True):
        assert words in result
    assert project.agent.requests[-1].prompts[-1] == "Please continue the task"


@each_protocol
def test_a_resumed_attempt_repeats_no_request_and_no_command(project, run, model):
    drawing(project.task() / "input/plan.png")
    script = steps(
        execute("echo x >> output/x"),
        Say("Let me think."),
        Say(calls=[("view_image", {"path": "input/plan.png"}), ("nothing", {})]),
        execute("echo x >> output/x"),
        finish(paths=["output/x"]),
    )
    project.agent.script = first(Refuse(503), then=failing_once_at(4, script))
    run("--mka-max-turns=22", model=model).assert_outcomes(errors=3)
    refused = project.agent.requests[-1]

    run("--mka-max-turns=22", model=model).assert_outcomes(passed=3)
    assert [seen.turn for seen in project.agent.requests] == [3, 4]
    assert project.agent.requests[0].body == refused.body
    assert "19 turns remaining" in refused.prompts[-1]
    assert stored(project).load().files["x"].read_text() == "x\nx\n"
    assert project.attempt["tokens"]["output"] == 5 * USAGE.output


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_attempt_resumes_and_the_model_hears_of_it(project, run, how):
    seconds = f"200.{os.getpid()}{how}"
    hang_once = execute(f"[ -e been ] || {{ touch been; sleep {seconds}; }}")
    project.agent.script = steps(execute("true"), hang_once, finish())
    with project.start("--mka-agent=stirrup") as process:
        assert eventually(lambda: running(seconds), 120)
        process.send_signal(how)
        process.communicate(timeout=100)
    assert eventually(lambda: not running(seconds))

    run().assert_outcomes(passed=3)
    assert [seen.turn for seen in project.agent.requests] == [2]
    assert ["interrupted" in result for result in project.agent.results] == [False, True]


def test_the_budget_stops_it_and_it_resumes(project, run):
    project.agent.usage = lambda seen: Tokens(input=250_000)
    project.agent.script = steps(*[execute("true")] * 3, finish())
    assert run("--mka-budget=2").ret == pytest.ExitCode.INTERRUPTED
    assert project.attempt["cost_usd"] == 2
    run().assert_outcomes(passed=3)
    assert (len(project.agent.requests), project.attempt["cost_usd"]) == (2, 4)


@each_protocol
@pytest.mark.parametrize("cause", ["nearly full", "overflow"])
def test_summaries_are_paid_for_once_and_replayed(project, run, model, cause):
    """The first answer to the request for a summary is a tool call, so Stirrup asks again."""
    summaries = [execute("true"), Say("So far so good.")]
    full = Tokens(input=900_000, output=USAGE.output)
    if cause == "overflow":
        project.agent.context = 800_000
    at_turn = 3 if cause == "overflow" else 2
    project.agent.usage = lambda seen: (
        full if seen.turn == at_turn and not wants_summary(seen) else USAGE
    )

    def script(seen):
        if wants_summary(seen):
            return summaries.pop(0)
        return finish(paths=["x"]) if was_summarised(seen) else execute("echo >> x")

    project.agent.script = failing_once_at(6, script)
    run(model=model).assert_outcomes(errors=3)
    run(model=model).assert_outcomes(passed=3)
    [resumed] = project.agent.requests
    assert was_summarised(resumed) and resumed.turn == 0
    assert stored(project).load().files["x"].read_text() == "\n" * 3
    assert (project.attempt["turns"], project.attempt["tokens"]["output"]) == (4, 6 * USAGE.output)


@each_protocol
def test_a_model_that_writes_no_summary_still_goes_on(project, run, model):
    project.agent.usage = lambda seen: USAGE if seen.turn != 1 else Tokens(input=900_000)
    project.agent.script = lambda seen: (
        finish() if "No summary could be made" in "".join(seen.prompts) else execute("true")
    )
    run(model=model).assert_outcomes(passed=3)
    assert sum(map(wants_summary, project.agent.requests)) == 3


def test_no_request_holds_more_pictures_than_the_model_takes(project, run, monkeypatch):
    project.ini("mka_models = small = chat:small max_images=2")
    monkeypatch.setattr(PROTOCOLS["completions"], "max_images", 2)
    drawing(project.task() / "input/plan.png")

    def script(seen):
        if wants_summary(seen):
            return Say("So far so good.")
        return finish() if was_summarised(seen) else call("view_image", path="input/plan.png")

    project.agent.script = script
    run(model="small").assert_outcomes(passed=3)
    assert [len(seen.images) for seen in project.agent.requests] == [0, 1, 2, 2, 0]


def test_an_overflow_that_it_cannot_mend_is_an_error_and_a_rerun_asks_again(project, run):
    project.agent.context = 1
    result = run()
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*Stirrup gave up*more context*"])
    project.agent.context = None
    run().assert_outcomes(passed=3)


@pytest.mark.parametrize(
    ("option", "then", "ending"),
    [
        ("--mka-max-turns=3", execute("true"), "turn-limit"),
        ("--mka-timeout=10s", execute("sleep 100"), "time-limit"),
        ("--mka-max-turns=9", Say("No.", ending="refused"), "refused"),
    ],
)
def test_without_a_finish_the_output_folder_is_handed_in(project, run, option, then, ending):
    project.agent.script = steps(execute("date | tee output/draft scratch"), then)
    run(option).assert_outcomes(passed=3)
    assert (project.attempt["ending"], project.attempt["files"]) == (ending, ["draft"])


def test_too_many_files_are_refused_and_like_names_stay_apart(project, run, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_FILES", 2)
    project.agent.script = steps(
        execute("touch a b output/a"),
        finish(paths=["a", "b", "output/a"]),
        finish(paths=["a", "output/a"]),
    )
    run().assert_outcomes(passed=3)
    assert "the limit is 2 files" in project.agent.results[1]
    assert project.attempt["files"] == ["a", "output/a"]


@pytest.mark.parametrize(
    ("option", "tools"),
    [
        ("--mka-no-vision", {"code_exec", "finish"}),
        ("--mka-web", {"code_exec", "finish", "view_image", "web_search", "fetch_web_page"}),
    ],
)
def test_the_tools_offered_are_recorded_and_decide_reuse(project, run, monkeypatch, option, tools):
    monkeypatch.setenv("BRAVE_API_KEY", "never-used")
    run("--mka-run=same")
    run("--mka-run=same", option).assert_outcomes(passed=3)
    [seen] = project.agent.requests
    agent = json.loads((project.attempt_folder / "settings.json").read_text())["shaped_by"]["agent"]
    assert set(seen.tools) == set(agent["tools"]) == tools
    assert agent["web"] == (option == "--mka-web")
