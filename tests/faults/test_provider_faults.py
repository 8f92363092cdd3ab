import time

import numpy
import pytest
from PIL import Image

from harness.project import MODELS, drawing
from harness.scripts import Refuse, Say, call, finish, first, grade, record, shell, steps
from harness.server import KEY
from pytest_mka.models import patience
from pytest_mka.records.spend import Tokens

EVERY_PROTOCOL = [*MODELS, "native"]
INTERRUPTED = pytest.ExitCode.INTERRUPTED


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(patience, "_FIRST_WAIT", 0.002)


@pytest.fixture
def model(request, project):
    if request.param != "native":
        return request.param
    project.agent.speaks = {"gemini"}
    return "carbon"


@pytest.mark.parametrize("model", EVERY_PROTOCOL, indirect=True)
def test_passing_faults_are_retried_and_run_no_half_reply(project, model):
    project.task()
    half = [("shell", {"command": "touch output/half"})]
    project.agent.script = first(
        Refuse(429, "Slow down", "rate_limit_error"),
        Refuse(500, type="api_error"),
        Refuse(529, "Overloaded", "overloaded_error"),
        *(Say(calls=half, breaks=how) for how in ("error", "ends", "drops")),
        Say(),
        then=steps(finish()),
    )
    project.run(model=model).assert_outcomes(passed=3)
    assert len(project.agent.requests) == 8
    assert (project.attempt["turns"], project.attempt["files"]) == (1, [])
    assert project.attempt["tokens"]["output"] >= 1000, "the empty reply was paid for too"


def test_waiting_for_a_provider_does_not_use_up_the_agents_time(project):
    project.task()
    busy = Refuse(429, headers={"retry-after": "1"})
    project.agent.script = first(busy, then=steps(finish()))
    started = time.monotonic()
    project.run()
    assert project.attempt["seconds"] <= time.monotonic() - started - 1


@pytest.mark.parametrize("model", EVERY_PROTOCOL, indirect=True)
def test_an_agents_outage_is_an_error_and_the_next_run_resumes(project, model):
    project.task()
    project.task("science/fine")
    work = steps(shell("echo once >> output/log"), finish())
    project.agent.script = lambda s: Refuse(503) if s.turn and "beam" in s.prompts[0] else work(s)

    result = project.run("--mka-retry-for=0.1s", "--mka-fail-under=overall=0", model=model)

    result.assert_outcomes(passed=3, errors=3)
    assert (result.ret, project.results["complete"]) == (pytest.ExitCode.TESTS_FAILED, False)
    assert [a["ending"] for a in project.results["attempts"]] == [None, "finished"]

    project.agent.script = work
    result = project.run(model=model)
    result.assert_outcomes(passed=6)
    result.stdout.fnmatch_lines(["*0 new attempts to pay for, 1 to resume, 1 reused*"])
    assert [seen.turn for seen in project.agent.requests] == [1]
    assert [path.read_text() for path in project.store.rglob("log")] == ["once\n"] * 2


def test_a_graders_outage_keeps_its_verdicts_and_its_conversation(project):
    project.task()
    verdict = [{"id": "a", "met": True, "reason": "Seen."}]
    project.grader.script = steps(call("record_verdicts", verdicts=verdict), Refuse(500))
    project.run("--mka-retry-for=0.1s").assert_outcomes(passed=1, errors=2)
    project.grader.script = grade()
    project.run().assert_outcomes(passed=3)
    assert [seen.turn for seen in project.grader.requests] == [1]


@pytest.mark.parametrize(("paid", "asked"), [(0, ["a", "c"]), (1, ["a", "b", "c"])])
def test_a_broken_off_conversation_leaves_alone_what_was_judged_meanwhile(project, paid, asked):
    project.task()
    project.grader.script = steps(*[shell("ls")] * paid, Refuse(500))
    project.run("--mka-retry-for=0.1s").assert_outcomes(errors=3)
    project.grader.script = grade()
    project.run("-k", "test_criterion[b]").assert_outcomes(passed=1)

    project.grader.script = lambda seen: record(dict.fromkeys(seen.ids, False))
    project.run()

    assert [(seen.turn, seen.ids) for seen in project.grader.requests] == [(paid, asked)]
    assert [verdict["met"] for verdict in project.results["verdicts"]] == [False, True, False]


@pytest.mark.parametrize(
    ("model", "refusal", "hint"),
    [
        ("fable", Refuse(404, "model: claude", "not_found_error"), "Check the model's id"),
        ("fable", Refuse(429, code="enforced_spend_limit_reached"), "Add credit"),
        ("astra", Refuse(429, type="insufficient_quota"), "Add credit"),
        ("carbon", Refuse(400, "API key not valid"), "Check the key in GEMINI_API_KEY"),
    ],
)
def test_a_fault_that_no_task_can_escape_stops_the_run_at_once(project, model, refusal, hint):
    for name in "xyz":
        project.task(f"finance/{name}")
    project.agent.script = steps(refusal)
    result = project.run(model=model)
    assert (result.ret, len(project.agent.requests)) == (INTERRUPTED, 1)
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines([f"*Interrupted: *{hint}*"])


def test_it_stops_every_worker(project):
    for number in range(8):
        project.task(f"finance/t{number}")
    project.grader.keys = set()
    result = project.run("-n2")
    assert result.ret == INTERRUPTED
    assert len(project.agent.requests) <= 2


@pytest.mark.parametrize("model", EVERY_PROTOCOL, indirect=True)
def test_a_key_that_a_provider_echoes_appears_nowhere(project, model):
    project.task()
    project.agent.keys = set()
    noisy = ("--showlocals", "--full-trace", "--log-level=DEBUG", "--junitxml=junit.xml")
    result = project.run(*noisy, "-o", "junit_logging=all", model=model)
    result.stdout.fnmatch_lines(["*Incorrect API key provided: [[]redacted]*"])
    written = [path.read_bytes() for path in project.path.rglob("*") if path.is_file()]
    assert KEY.encode() not in b"".join(
        [*written, (result.stdout.str() + result.stderr.str()).encode()]
    )


def marathon(turns, images):
    """An agent that counts its turns itself, and carries the count over in its summary."""

    def script(seen):
        before = seen.prompts[0].rpartition("\n")[2]
        done = seen.turn + (int(before) if before.isdecimal() else 0)
        if seen.wants_summary:
            return Say(str(done))
        if done == turns - 1:
            return finish()
        views = range(done * images // (turns - 1), (done + 1) * images // (turns - 1))
        calls = [("view_image", {"path": f"input/{number % 3}.png"}) for number in views]
        return Say(calls=calls or [("shell", {"command": "true"})])

    return script


@pytest.mark.parametrize("model", EVERY_PROTOCOL, indirect=True)
@pytest.mark.parametrize("why", ["window", "overflow", "images"])
def test_a_full_context_restarts_from_the_agents_own_summary(project, model, why):
    folder = project.task()
    for number in range(3):
        drawing(folder / f"input/{number}.png", (60, 40 + number))
    limit = {"window": "context=50000 max_output=5000", "images": "max_images=2", "overflow": ""}
    project.ini(f"mka_models = small = {model} {limit[why]}")
    if why != "images":
        project.agent.usage = lambda seen: Tokens(input=10_000 * (1 + seen.turn), output=10)
        project.agent.context = 45_000 if why == "overflow" else None
    project.agent.script = marathon(turns=8, images=4 if why == "images" else 0)

    project.run(model="small").assert_outcomes(passed=3)

    restarted = project.agent.conversations[1]
    assert restarted.prompts[0].startswith("Do finance/beam.") and restarted.results == []
    assert project.attempt["ending"] == "finished"
    assert max(len(seen.images) for seen in project.agent.requests) <= 2
    assert max(project.agent.usage(seen).prompt for seen in project.agent.requests) <= 50_000


def test_a_first_message_that_does_not_fit_is_an_error(project):
    project.task()
    project.agent.context = 10
    result = project.run()
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*Even the first message is too long*"])


@pytest.mark.slow
@pytest.mark.parametrize("model", EVERY_PROTOCOL, indirect=True)
def test_250_turns_with_300_large_images_finish(project, model):
    folder = project.task(files={"input/.gitkeep": ""})
    for number in range(3):
        noise = numpy.random.default_rng(number).integers(0, 256, (45, 55, 3), dtype="uint8")
        # Blocks keep the bytes low enough for minutes, and high enough to fill a request.
        blocks = Image.fromarray(noise).resize((2200, 1800), Image.Resampling.NEAREST)
        blocks.save(folder / f"input/{number}.png")
    project.agent.usage = lambda s: Tokens(input=2_000 * s.turn + 4_000 * len(s.images), output=900)
    project.agent.context = 922_000
    script = marathon(turns=250, images=300)
    # The server would otherwise keep every request, with all its pictures.
    project.agent.script = lambda seen: (project.agent.requests.clear(), script(seen))[1]

    project.run(model=model).assert_outcomes(passed=3)

    assert (project.attempt["ending"], project.attempt["turns"]) == ("finished", 250)
    transcript = (project.attempt_folder / "transcript.jsonl").read_text()
    assert transcript.count('"tool":"view_image"') == 300
    assert '"kind":"restart"' in transcript
    assert len(list((project.attempt_folder / "images").iterdir())) == 3
