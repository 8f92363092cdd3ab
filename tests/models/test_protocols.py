"""The adapters against the loopback providers, and proof that those enforce their rules."""

import base64
import io
import itertools
import json
import re
import urllib.request

import pytest
from PIL import Image

from harness.project import MODELS, drawing
from harness.protocols import Chat
from harness.scripts import Say, finish, shell, steps
from harness.server import KEY

PATHS = {"fable": "/v1/messages", "astra": "/responses", "carbon": "/chat/completions"}
HISTORY = {"fable": "messages", "astra": "input", "carbon": "messages"}
EXPECTED = {
    "fable": {
        "model": "claude-fable-5-2",
        "max_tokens": 128_000,
        "cache_control": {"type": "ephemeral", "ttl": "5m"},
        "output_config": {"effort": "high"},
    },
    "astra": {
        "model": "gpt-6-astra",
        "max_output_tokens": 128_000,
        "reasoning": {"effort": "high"},
    },
    "carbon": {"model": "gemini-4-carbon", "max_tokens": 32_768, "reasoning_effort": "high"},
}


@pytest.fixture(params=MODELS)
def model(request):
    return request.param


@pytest.fixture
def bodies(project, model):
    drawing(project.task() / "input/a.png")
    both = [("view_image", {"path": "input/a.png"}), ("shell", {"command": "echo one"})]
    project.agent.script = steps(Say("Looking.", both), shell("echo two"), finish())
    project.run("--mka-effort=high", model=model).assert_outcomes(passed=3)
    return [seen.body for seen in project.agent.requests]


def test_each_request_only_appends_to_the_one_before(bodies, model):
    assert len(bodies) == 3
    for before, after in itertools.pairwise(bodies):
        history = before[HISTORY[model]]
        assert after[HISTORY[model]][: len(history)] == history
        assert {name: after[name] for name in before} | {HISTORY[model]: history} == before
    assert {name: bodies[0][name] for name in EXPECTED[model]} == EXPECTED[model]


def status_of(server, model, text):
    headers = {"authorization": f"Bearer {KEY}"}
    request = urllib.request.Request(server.url + PATHS[model], text.encode(), headers)
    try:
        with urllib.request.urlopen(request) as response:
            return response.status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_the_providers_reject_what_the_real_ones_do(project, bodies, model):
    body, text = bodies[-1], json.dumps(bodies[-1])
    huge = io.BytesIO()
    Image.new("1", (8100, 4000)).save(huge, "PNG")
    spoiled = {
        "dropped signature": re.sub(r'"[0-9a-f]{64}"', '""', text, count=1),
        "edited history": text.replace("one\\n[exit", "1\\n[exit"),
        "edited system prompt": text.replace("250 turns", "249 turns"),
        "forbidden parameter": json.dumps(body | {"temperature": 0}),
    }
    if model == "carbon":
        spoiled["unknown field"] = json.dumps(body | {"prompt_cache_key": "k"})
        *before, tool, _, images = bodies[1]["messages"]
        moved = [*before, tool | {"content": images["content"]}, _]
        spoiled["image in a tool message"] = json.dumps(body | {"messages": moved})
    else:
        encoded = base64.b64encode(huge.getvalue()).decode()
        spoiled["oversized image"] = re.sub(r'iVBOR[^"]*', encoded, json.dumps(bodies[1]))

    assert status_of(project.agent, model, text) == 200
    statuses = {name: status_of(project.agent, model, text) for name, text in spoiled.items()}
    assert statuses == dict.fromkeys(spoiled, 400)
    assert "image" in project.agent.violations[-1]
    project.agent.violations.clear()


def test_a_local_server_gets_no_key_and_its_price_is_unknown(project, monkeypatch):
    project.task()
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    result = project.run(model="chat:org/tiny-1b")
    headers = json.dumps(project.agent.requests[0].headers)
    assert KEY not in headers and "org-private" not in headers
    assert (project.results["run"], project.attempt["cost_usd"]) == ("chat-org-tiny-1b", None)
    result.stdout.fnmatch_lines(["agent *unknown", "*Paid now: unknown."])


def test_users_define_models_and_prices_in_their_config(project, monkeypatch):
    project.task()
    monkeypatch.setenv("TEAM_KEY", "sk-team-123456")
    project.agent.keys = {"sk-team-123456"}
    project.pytester.makepyprojecttoml(
        f"""
        [tool.pytest]
        mka_model = "team"
        mka_max_turns = 7
        mka_grader_base_url = "{project.grader.url}"
        mka_json = "out.json"
        mka_models = [
            "big = chat:big base_url={project.agent.url} api_key_env=TEAM_KEY max_output=900",
            "team = big input_price=2 cache_read_price=0.5 output_price=10",
        ]
        """
    )
    project.pytester.runpytest().assert_outcomes(passed=3)
    [seen] = project.agent.requests
    assert (seen.body["model"], seen.body["max_tokens"]) == ("big", 900)
    assert "7 turns" in seen.system
    assert project.attempt["cost_usd"] == pytest.approx((2000 * 2 + 8000 * 0.5 + 500 * 10) / 1e6)


def test_a_server_without_call_ids_or_usage_still_works(project, monkeypatch):
    def sloppy(self, say, body, usage):
        [(name, arguments)] = say.calls
        call = {"function": {"name": name, "arguments": arguments}}
        return {"choices": [{"message": {"reasoning_content": "Hm.", "tool_calls": [call]}}]}

    monkeypatch.setattr(Chat, "write", sloppy)
    project.task()
    project.agent.script = steps(shell("echo one"), finish())
    project.run(model="chat:tiny").assert_outcomes(passed=3)
    assert project.agent.results == ["one\n[exit status 0]"]
    assert project.agent.requests[1].body["messages"][2]["reasoning_content"] == "Hm."
    assert (project.attempt["turns"], project.attempt["tokens"]) == (2, None)
