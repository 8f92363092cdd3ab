"""`sandboxed:CMD`, through pytest and the real sandbox."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from harness.processes import eventually, running
from harness.scripts import Refuse, Say, first
from harness.server import KEY, USAGE
from pytest_mka.agents.proxy import progress
from pytest_mka.common import limits

COMMAND = "--mka-agent=sandboxed:python $MKA_AGENT_DIR/main.py"
DRAFT = "open('output/draft.txt', 'w').write('so far')\n"


@pytest.fixture
def run(project, monkeypatch):
    """Runs Python code as the agent. It can `ask` the model."""
    monkeypatch.setattr(progress, "_GRACE_SECONDS", 0.5)

    def run(code, *options, model="astra"):
        source = f"import json, os, sys\nfrom client import ask\n{textwrap.dedent(code)}"
        project.write({"agent/main.py": source})
        shutil.copy(Path(__file__).with_name("client.py"), project.path / "agent")
        return project.run(COMMAND, "--mka-agent-dir=agent", *options, model=model)

    return run


def drafts(project):
    return [path.read_text() for path in project.store.rglob("draft.txt")]


def test_a_program_works_is_metered_and_shows_in_the_report(project, run, kind_name):
    project.agent.script = lambda heard: Say("It is <b>12 m</b>.")
    code = """
        seen = sys.stdin.read(), open("brief.md").read(), open("input/a.txt").read()
        open("output/memo.txt", "w").write("|".join([*seen, os.environ["MKA_MODEL"]]))
        print(ask("What is the span?")[1]["choices"][0]["message"]["content"])
    """
    run(code, f"--mka-sandbox={kind_name}", "--mka-html=report").assert_outcomes(passed=3)

    assert project.submitted("memo.txt") == "Do finance/beam.|Do finance/beam.|given|gpt-6-astra"
    assert project.answer() == "It is <b>12 m</b>.\n"
    attempt = project.attempt
    assert (attempt["ending"], attempt["turns"]) == ("finished", 1)
    assert (attempt["tokens"], attempt["cost_usd"]) == (USAGE.model_dump(), pytest.approx(0.0555))
    [page] = [p.read_text() for p in project.path.glob("report*/**/*agent*.html")]
    assert "What is the span?" in page and "It is &lt;b&gt;12 m" in page


def test_it_sees_nothing_private_and_reaches_no_other_port(project, run, kind_name, monkeypatch):
    if kind_name == "none":
        pytest.skip("it isolates nothing")
    monkeypatch.setenv("HOST_ONLY", "a value of the host's")
    task = project.task(files={"reference/answer.md": "12 m"})
    private = [
        task / "task.yaml",
        task / "reference/answer.md",
        project.store,
        project.path / "tox.ini",
    ]
    ports = [project.agent.server_port, int(project.grader.url.rpartition(":")[2])]
    code = f"""
        import socket
        print(json.dumps({{
            "status": ask()[0],
            "environment": str(os.environ),
            "exist": [os.path.exists(path) for path in {list(map(str, private))}],
            "reached": [socket.socket().connect_ex(("127.0.0.1", port)) == 0 for port in {ports}],
            "writable": [os.access(path, os.W_OK) for path in ("/agent", "input", "output")],
        }}))
    """
    run(code, f"--mka-sandbox={kind_name}").assert_outcomes(passed=3)

    seen = json.loads(project.answer())
    assert all(path.exists() for path in private)
    assert (seen["status"], seen["exist"], seen["reached"]) == (200, [False] * 4, [False] * 2)
    assert seen["writable"] == [False, False, True]
    assert KEY not in seen["environment"] and "HOST_ONLY" not in seen["environment"]
    assert project.agent.requests[0].headers["authorization"] == f"Bearer {KEY}"
    stored = (path.read_bytes() for path in project.store.rglob("*") if path.is_file())
    assert not any(KEY.encode() in content for content in stored)


def test_an_unchanged_agent_is_reused_and_a_changed_one_is_not(project, run):
    code = "ask(); open('answer.md', 'w').write('Written.'); print('Printed.')"
    run(code).assert_outcomes(passed=3)
    assert (project.answer(), project.results["run"]) == ("Written.", "sandboxed-astra")

    project.write({"agent/__pycache__/main.pyc": b"x"})
    run(code, "--mka-max-turns=300").assert_outcomes(passed=3)
    assert project.requests == []

    project.write({"agent/prompts/system.txt": "Be brief."})
    run(code, "--mka-dry-run").stdout.fnmatch_lines(["*1 attempt: /agent/prompts was added*"])
    other = project.run("--mka-agent=sandboxed:true", "--mka-dry-run", model="astra")
    other.stdout.fnmatch_lines(["*1 attempt: command: python*to true*"])


def test_a_virtual_environment_comes_with_it(project, kind_name):
    venv = project.path / "agent/.venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "its_own.py").write_text("print('Imported.')")
    (venv / "bin/work").write_text(f"#!{venv}/bin/python\nimport its_own")
    (venv / "bin/work").chmod(0o755)
    options = "--mka-agent=sandboxed:$MKA_AGENT_DIR/.venv/bin/work", "--mka-agent-dir=agent"
    project.run(*options, f"--mka-sandbox={kind_name}").assert_outcomes(passed=3)
    assert project.answer() == "Imported.\n"


def test_a_program_needs_no_model(project):
    options = "--mka-agent=sandboxed:cp input/a.txt output/; echo ${OPENAI_API_KEY-none}"
    result = project.pytester.runpytest_inprocess(options, *project.arguments()[2:])
    result.assert_outcomes(passed=3)
    assert (project.answer(), project.attempt["cost_usd"]) == ("none\n", 0)


SLEEP = f"{os.getpid()}.5"
RUNAWAYS = {
    "time": ("import time; time.sleep(600)", "--mka-timeout=3s"),
    "turn": ("import time\nwhile True: ask(); time.sleep(0.1)", "--mka-max-turns=2"),
    "process": (
        f"os.system('for n in $(seq 60); do sleep {SLEEP} & done; wait')",
        "--mka-process-limit=30",
    ),
    "memory": ("import time; held = b'x' * 2**28; time.sleep(600)", "--mka-memory-limit=200MB"),
    "disk": (
        "os.system('for n in 1 2 3; do head -c 9M /dev/zero > /tmp/$n; done; sleep 600')",
        "--mka-disk-limit=20MB",
    ),
    "output": ("while True: print('y' * 9999)", "--mka-repeat=1"),
    "request": ("ask('x' * 2**21)", "-o", "mka_models=astra = astra max_request_mb=1"),
}


@pytest.mark.parametrize("limit", RUNAWAYS)
def test_a_runaway_is_stopped_with_its_cause_and_graded_as_it_stands(
    project, run, monkeypatch, limit
):
    monkeypatch.setattr(limits, "COMMAND_OUTPUT_BYTES", limits.MB)
    monkeypatch.setattr(limits, "ANSWER_BYTES", 1_000)
    code, *options = RUNAWAYS[limit]
    result = run(DRAFT + code, *options)
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines([f"*{limit}-limit*"])
    assert (project.attempt["ending"], drafts(project)) == (f"{limit}-limit", ["so far"])
    assert len(project.answer()) <= 1_000 and not running(SLEEP)


def test_raising_a_limit_that_ended_it_pays_for_a_new_attempt(project, run):
    code, *options = RUNAWAYS["process"]
    run(code, *options)
    result = run(code, "--mka-process-limit=99", "--mka-dry-run")
    result.stdout.fnmatch_lines(["*1 attempt: process limit: 30 to 99*"])


def test_a_spent_budget_is_no_verdict_and_the_next_run_starts_over(project, run):
    code = f"assert not os.listdir('output')\n{DRAFT}ask(); ask()"
    result = run(code, "--mka-budget=0.01")
    assert (result.ret != 0, project.grader.requests, drafts(project)) == (True, [], ["so far"])
    result.stdout.fnmatch_lines(["*budget of $0.01 is spent*"])

    result = run(code)
    result.assert_outcomes(passed=3)
    result.stdout.fnmatch_lines(["*starts over*"])
    assert (project.attempt["turns"], drafts(project)) == (2, ["so far"] * 2)
    assert (project.attempt_folder / "interrupted/1/transcript.jsonl").exists()


@pytest.mark.parametrize("status", [0, 1])
def test_an_outage_is_an_error_however_the_program_ends(project, run, status):
    project.agent.script = first(Say("Hi."), then=lambda heard: Refuse(503, "We are down"))
    result = run(f"{DRAFT}ask(); ask(); sys.exit({status})", "--mka-retry-for=0.1s")
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*503*We are down*"])
    assert drafts(project) == ["so far"]


def test_it_is_not_lost_when_the_grader_stops_the_run(project, run):
    def has_stopped():
        return any('"stop"' in path.read_text() for path in project.store.glob(".ledger-*"))

    def answer(heard):
        eventually(lambda: len(project.agent.requests) >= 2)
        return Say(str(b"gel" not in heard.content or eventually(has_stopped)))

    project.task("science/gel")
    project.agent.script = answer
    project.grader.script = lambda seen: Refuse(402, "No credit")
    run("brief = sys.stdin.read(); ask(brief); print(ask()[0])", "--mka-concurrency=2")
    assert [path.read_text() for path in project.store.glob("*/attempts/*/*/*/answer.md")] == [
        "200\n"
    ] * 2


def test_a_crash_is_an_error_in_the_setup_and_a_verdict_at_work(project, run):
    result = run("import no_such_module")
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(
        [
            "*status 1 before any model had answered it. It printed:",
            "    Traceback (most recent call last):",
            '      File "/agent/main.py", line 3, in <module>',
            "        import no_such_module",
            "    ModuleNotFoundError: No module named 'no_such_module'",
            "It starts in *input/*in /agent*program.log.",
        ],
        consecutive=True,
    )
    assert (project.attempt_folder / "program.log").exists()

    run(f"{DRAFT}ask(); 1 / 0").assert_outcomes(passed=3)
    assert (project.attempt["ending"], project.submitted("draft.txt")) == ("crashed", "so far")
    assert "ZeroDivisionError" in (project.attempt_folder / "program.log").read_text()


def test_a_program_that_hides_that_it_never_reached_its_model_is_not_graded(project, run):
    project.agent.script = lambda heard: Refuse(400, "Unsupported parameter: temperature")
    result = run("ask(); print('Sorry, I could not do it.')")
    result.assert_outcomes(errors=3)
    result.stdout.fnmatch_lines(["*none of the agent's requests was answered*temperature*"])


@pytest.mark.parametrize("model", [["--mka-model=chat:local"], []])
def test_no_key_of_the_users_may_come_in_a_settings_file(project, monkeypatch, model):
    monkeypatch.setenv("SEARCH_API_KEY", key := "a-key-of-another-service")
    project.write({"agent/.env": "DEBUG=1", "agent/app/.env.local": f"SEARCH_API_KEY={key}"})
    options = "--mka-agent=sandboxed:true", "--mka-agent-dir=agent", *model
    result = project.pytester.runpytest_inprocess(*options, *project.arguments()[1:])
    assert (result.ret, project.requests) == (pytest.ExitCode.USAGE_ERROR, [])
    assert result.stderr.str().count("holds your key") == 1
    assert "app/.env.local holds your key" in result.stderr.str()


def test_an_answer_that_is_a_link_is_not_followed(project, run):
    run(f"os.symlink({str(project.task() / 'task.yaml')!r}, 'answer.md'); print('Printed.')")
    assert project.answer() == "Printed.\n"


def test_an_edit_during_the_run_stops_it(project, run):
    def edit(heard):
        project.write({"agent/more.py": ""})
        return Say("Done.")

    project.agent.script = edit
    result = run("print(ask())", "--mka-repeat=2")
    assert (result.parseoutcomes()["passed"], len(project.agent.requests)) == (3, 1)
    result.stdout.fnmatch_lines(["*agent changed during the run*"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--mka-agent-dir=."], "holds the project"),
        (["--mka-agent-dir=suite"], "holds rubrics"),
        (["--mka-agent-dir=suite/finance/beam/input"], "in the folder of the task"),
        (["--mka-agent-dir=agent", "--mka-store=agent/store"], "holds the store"),
        (["--mka-agent-dir=agent"], ".env holds your key"),
        (["--mka-agent-dir=nowhere"], "there is no folder"),
        (["--mka-no-vision"], "--mka-no-vision is for builtin"),
        (["--mka-model=azure:gpt-6-astra"], "cannot serve azure: models"),
        (["--mka-agent=builtin", "--mka-agent-dir=agent"], "not for the built-in agent"),
        (["--mka-agent=claude-code"], "Use a model of anthropic:, such as --mka-model=fable"),
        (["--mka-agent=gemini-cli"], "Run `npm install --global @google/gemini-cli`"),
        (["--mka-agent=mini-swe-agent"], "Run `pipx install mini-swe-agent`"),
        (["--mka-agent=gemini-cli", "--mka-effort=low"], "--mka-effort: gemini-cli has no such"),
        (["--mka-agent=opncode"], "Did you mean 'opencode'"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_paid(project, monkeypatch, options, said):
    project.write({"agent/.env": f"GEMINI_API_KEY={KEY}"})
    if "Run" in said:
        monkeypatch.setenv("PATH", str(project.path))
    result = project.run("--mka-agent=sandboxed:true", *options)
    assert (result.ret, project.requests) == (pytest.ExitCode.USAGE_ERROR, [])
    assert said in result.stderr.str()


def test_a_preset_without_a_model_suggests_one_that_it_can_use(project):
    result = project.pytester.runpytest_inprocess("--mka-agent=codex")
    assert "codex needs a model. Add --mka-model=astra." in result.stderr.str()


def test_a_presets_version_shapes_its_attempts(project):
    package = "agent/node_modules/@openai/codex"
    project.write({f"{package}/codex": "#!/bin/sh\ncat"})
    (project.path / package / "codex").chmod(0o755)
    (project.path / "agent/node_modules/.bin").mkdir()
    (project.path / "agent/node_modules/.bin/codex").symlink_to("../@openai/codex/codex")

    def run(version, *options):
        about = {"name": "@openai/codex", "version": version}
        project.write({f"{package}/package.json": json.dumps(about)})
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PATH", str(project.path / "agent/node_modules/.bin"), prepend=os.pathsep)
            return project.run("--mka-agent=codex", *options, model="astra")

    run("1.0").assert_outcomes(passed=3)
    assert project.answer().endswith("\n\nDo finance/beam.")
    run("1.1", "--mka-dry-run").stdout.fnmatch_lines(["*1 attempt: version: 1.0 to 1.1*"])
