import pytest

from harness.project import MODELS, drawing
from harness.scripts import Say, call, finish, first, shell, steps


def submitted(project):
    folder = project.attempt_folder / "submission"
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def test_it_starts_from_the_brief_and_the_paths_only(project):
    project.task(files={"input/a b.csv": "SECRET-CONTENT", "input/scans/p1.txt": ""})
    project.run()
    [seen] = project.agent.requests
    assert seen.prompts == ["Do finance/beam.\n\nFiles:\ninput/a b.csv\ninput/scans/p1.txt"]
    assert seen.tools == ["shell", "view_image", "finish"]
    for listed in ("250 turns", "8 h", "pandas", "rasterio", "soffice", "tesseract", "Carlito"):
        assert listed in seen.system


def test_no_vision_removes_the_viewer_and_nothing_else(project):
    project.task()
    project.run()
    sighted = project.agent.requests[0].body
    project.agent.script = steps(call("view_image", path="input/x.png"), finish())

    project.run("--mka-no-vision")

    tools = [tool for tool in sighted["tools"] if tool["function"]["name"] != "view_image"]
    assert project.agent.requests[0].body == sighted | {"tools": tools}
    assert project.agent.results[0].startswith("There is no tool 'view_image'")
    assert "view_image" in project.grader.requests[0].tools


def test_finish_names_what_is_missing_and_can_be_corrected(project):
    project.task()
    project.agent.script = steps(
        shell("mkdir output/site; touch output/{memo.txt,draft.txt,site/a.css} notes.txt"),
        finish("Wrong.", ["memo.docx"]),
        finish("Wrong.", ["/workspace/notes.txt"]),
        finish("Right.", ["/workspace/output/memo.txt", "output/site"]),
    )
    project.run()
    assert "'output/memo.docx' does not exist" in project.agent.results[1]
    assert "'memo.txt'" in project.agent.results[1]
    assert "is not in output/" in project.agent.results[2]
    assert submitted(project) == ["memo.txt", "site/a.css"]
    assert (project.attempt_folder / "answer.md").read_text() == "Right."


@pytest.mark.parametrize(
    ("option", "ending", "turns"),
    [("--mka-max-turns=1", "turn-limit", 1), ("--mka-timeout=6s", "time-limit", 2)],
)
def test_at_a_limit_whatever_is_in_output_is_graded(project, option, ending, turns):
    project.task()
    project.agent.script = steps(shell("echo so far > output/draft.txt"), shell("sleep 100"))
    result = project.run(option)
    result.assert_outcomes(passed=3)
    assert (project.attempt["ending"], project.attempt["turns"]) == (ending, turns)
    assert submitted(project) == ["draft.txt"]
    result.stdout.fnmatch_lines([f"Graded as the agent left them: 1 {ending}."])


@pytest.mark.parametrize("model", MODELS)
def test_a_model_is_told_of_its_slips_and_goes_on(project, model):
    project.task()
    project.agent.script = first(
        Say(calls=[("shell", '{"command": "touch output/cut')], ending="cut"),
        Say(calls=[("shell", "{command: ls}"), ("shel", {}), ("shell", {"cmd": "ls"})]),
        Say("I shall now think."),
        Say("And so on and", ending="cut"),
        Say(ending="cut"),
        Say(calls=[("shell", r'{"command": "echo \ud83d"}')]),
        then=steps(finish()),
    )
    project.run(model=model).assert_outcomes(passed=3)
    cut, malformed, unknown, wrong, half_character = project.agent.results
    assert "not run" in cut and "cut off" in cut
    assert "not a valid JSON object" in malformed
    assert "Did you mean 'shell'?" in unknown
    assert "command: Field required" in wrong
    assert half_character.startswith("\N{REPLACEMENT CHARACTER}")
    prompts = project.agent.requests[-1].prompts
    assert "You called no tool" in prompts[1] and "cut off" in prompts[2]
    assert submitted(project) == []


def test_a_model_that_never_calls_a_tool_is_graded_on_its_last_text(project):
    project.task()
    project.agent.script = lambda seen: Say(f"It is {seen.turn} m.")
    project.run().assert_outcomes(passed=3)
    assert project.attempt["ending"] == "no-tool-calls"
    assert (project.attempt_folder / "answer.md").read_text() == "It is 3 m."


@pytest.mark.parametrize("model", MODELS)
def test_a_refusal_is_graded(project, model):
    project.task()
    project.agent.script = steps(Say("I will not.", ending="refused"))
    project.run(model=model)
    assert (project.attempt["ending"], project.results["complete"]) == ("refused", True)
    assert "I will not." in project.grader.requests[0].prompts[0]


def test_long_output_is_cut_before_it_is_sent_and_says_so(project):
    project.task()
    project.agent.script = steps(shell("seq 200000"), finish())
    project.run()
    [output] = project.agent.results
    assert len(output) < 31_000
    assert output.startswith("1\n2\n") and output.endswith("200000\n[exit status 0]")
    assert "characters were cut here" in output


def test_links_and_pipes_are_never_followed(project, tmp_path):
    secret = drawing(tmp_path / "secret.png")
    project.task()
    project.agent.script = steps(
        shell(f"cd output; ln -s {secret} s.png; ln -s {tmp_path} d; mkfifo p; echo x > real"),
        *(call("view_image", path=path) for path in ("output/s.png", "output/p", "../etc/passwd")),
        *(finish("x", [name]) for name in ("s.png", "d/secret.png", "p", "../../x", "/dev/zero")),
        finish(),
    )
    project.run().assert_outcomes(passed=3)
    causes = [
        "link",
        "not a regular",
        "outside",
        "link",
        "link",
        "not a regular",
        "outside",
        "outside",
    ]
    for cause, result in zip(causes, project.agent.results[1:], strict=True):
        assert cause in result
    assert project.agent.requests[-1].images == []
    assert submitted(project) == ["real"]


def test_an_output_folder_that_is_a_link_submits_nothing(project):
    folder = project.task()
    project.agent.script = steps(shell(f"rmdir output; ln -s {folder} output"), finish())
    project.run()
    assert submitted(project) == []


def test_any_file_name_and_task_id_survive(project):
    names = ["-rf", "a b\n'c\".txt", "отчёт 報告.txt", "$(reboot).txt"]
    project.task(id="../../../escape", files={f"input/{name}": "x" for name in names})
    project.agent.script = steps(
        shell(r"cp input/* output; echo x > output/$'\xff'.txt; chmod 000 output/-rf"), finish()
    )
    project.run().assert_outcomes(passed=3)
    assert submitted(project) == sorted([*names, r"\udcff.txt"])
    assert project.attempt_folder.resolve().is_relative_to(project.store / "carbon")


def test_too_many_files_are_refused_and_can_be_corrected(project):
    project.task()
    project.agent.script = steps(shell("touch output/{1..1001}"), finish(), finish("x", ["7"]))
    project.run()
    assert "the limit is 1,000 files" in project.agent.results[1]
    assert submitted(project) == ["7"]


def test_the_reference_agent_submits_the_reference(project):
    project.task(files={"reference/answer.md": b"12 m\r\n", "reference/calc/sums.txt": "1"})
    project.task("science/none")
    result = project.run("--mka-agent=reference")
    result.assert_outcomes(passed=3, errors=3)
    result.stdout.fnmatch_lines(["*none/reference: there is no work to submit*"])
    assert project.agent.requests == []
    assert submitted(project) == ["calc/sums.txt"]
    assert (project.attempt_folder / "answer.md").read_bytes() == b"12 m\r\n"
