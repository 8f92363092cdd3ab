"""One small task against the endpoint that the user names. A weak model may score zero."""

import json
import os
import shlex

import pytest

from harness.project import drawing, write

OPTIONS = shlex.split(os.environ.get("MKA_LIVE_OPTIONS", ""))
TASK = """
prompt: Write the colour of the rectangle in input/plan.png to output/colour.txt, and tell me too.
rubric:
  - {id: told, text: The answer names the colour., reference: Red, weight: 3}
  - {id: written, text: colour.txt names the colour., weight: 2, check: written}
"""
CHECKS = "def written(submission): assert 'red' in submission.file('colour.txt').text.lower()"


@pytest.mark.live
@pytest.mark.skipif(not OPTIONS, reason="name a model: tox -e live -- --mka-model=...")
def test_an_agent_finishes_and_every_criterion_is_judged(pytester):
    write(pytester.path / "live/colour", {"task.yaml": TASK, "checks.py": CHECKS})
    drawing(pytester.path / "live/colour/input/plan.png")

    pytester.runpytest_subprocess("--mka-max-turns=10", "--mka-json=out.json", *OPTIONS)

    results = json.loads((pytester.path / "out.json").read_text())
    assert results["attempts"][0]["ending"], "the agent's endpoint failed"
    assert results["complete"], "the grader's endpoint failed, or its model cannot call tools"
