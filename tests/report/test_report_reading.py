"""Finding one's way in a report: what comes first, links, keys, Back and numbers."""

import re

import pytest
from playwright.sync_api import expect
from report_samples import (
    SCRIPT,
    column,
    follow,
    graded,
    label_png,
    open_criterion,
    report,
    task_page,
    verdict,
)

from pytest_mka.analysis.tally import tally
from pytest_mka.models.messages import Prompt, Reply, ToolCall, ToolResult
from pytest_mka.records.results import AttemptSummary, GateOutcome
from pytest_mka.report.html import numbers
from pytest_mka.report.misses import heaviest_misses
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.transcript import Start

MIXED = [
    *(verdict("t", f"hard-{n}", n % 3 == 0, 5, split="climb") for n in range(60)),
    verdict("t", "plain", False, 2),
    verdict("t", "easy", False, 1, split="regression"),
]


def gated(**gate):
    gates = [GateOutcome(explanation="too low", **gate)]
    return tally("one", MIXED).model_copy(update={"gates": gates})


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return report(tmp_path_factory.mktemp("mixed"), gated(holds=False, metric="regression"))


def test_a_light_regression_failure_comes_before_heavy_climb_misses(mixed, visit):
    page = visit(mixed)

    expect(page.locator("#misses h2")).to_have_text(
        [
            "Failed regression criteria 1",
            "Failed criteria with no split 1",
            "Missed climb criteria 40",
        ]
    )
    follow(page.get_by_role("link", name="See all 40"))
    expect(page.locator("#misses-climb tbody tr")).to_have_count(40)
    page.get_by_role("searchbox").fill("hard-59")
    expect(page.locator("tbody tr:visible")).to_have_count(1)


@pytest.mark.parametrize(
    ("gate", "first"),
    [
        ({"holds": False, "metric": "climb"}, "hard-1"),
        ({"holds": True, "metric": "climb"}, "easy"),
        ({"holds": False, "metric": "overall"}, "easy"),
        ({"holds": False, "newly_failing": [("t", "hard-59")]}, "hard-59"),
    ],
)
def test_what_failed_the_gate_comes_first(gate, first):
    assert heaviest_misses(gated(**gate))[0].criterion == first


def test_a_flips_badge_leads_to_an_attempt_with_the_outcome_that_it_shows(tmp_path, visit):
    mostly = graded("mostly", lambda n, repeat: 9 + (repeat > 1), tasks=1, repeats=3)
    seldom = graded("seldom", lambda n, repeat: 9 + (repeat == 1), tasks=1, repeats=3)
    page = visit(report(tmp_path, mostly, seldom))

    for outcome, run in [("satisfied", "mostly"), ("missed", "seldom")]:
        page.locator(f"#flips .badge.{outcome}").click()
        expect(page.locator(f".criterion.{outcome}[open]")).to_contain_text("Fact 9.")
        expect(page.locator(".top [aria-current]")).to_have_text(run)
        page.go_back()
    follow(page.locator("#tasks").get_by_role("link", name="96.7%"))
    expect(page.locator("#climb .big")).to_have_text("96.7%")
    page.locator("#criteria .badge.missed").click()
    expect(page.locator(".others [aria-current]")).to_have_text("Repeat 1")


def test_each_link_to_evidence_names_the_file_and_the_page_that_it_leads_to(made, visit):
    named, reached = zip(
        *task_page(made.page, visit).eval_on_selector_all(
            "a.place",
            """links => links.map((link) => {
                const target = document.querySelector(link.hash);
                const file = target.closest("article").querySelector("h3")?.textContent ?? "answer";
                const page = target.matches("figure") && target.querySelector("span").textContent;
                return [link.textContent, [file, page].filter(Boolean).join(", ")];
            })""",
        ),
        strict=True,
    )

    cell = ("beam.xlsx, Loads!C7", "beam.xlsx, Sheet Loads, A1:D8")
    assert len(named) > 10
    assert {(text, place) for text, place in zip(named, reached, strict=True) if text != place} == {
        cell
    }


def test_back_returns_to_the_filter_the_order_and_the_rows_that_were_left(tmp_path, visit):
    page = visit(report(tmp_path, graded("one", lambda n, repeat: n, tasks=4)))
    page.get_by_label("Filter tasks").fill("domain-1")
    page.locator("#tasks").get_by_role("button", name="Climb").click()
    follow(page.locator("#tasks a:visible").first)
    page.get_by_role("radio", name="Satisfied").check()
    page.get_by_role("searchbox").fill("fact")
    open_criterion(page, "c1")

    def agree():
        expect(page.get_by_role("radio", name="Satisfied")).to_be_checked()
        expect(page.get_by_role("searchbox")).to_have_value("fact")
        expect(page.locator(".criterion:visible")).to_have_count(3)

    follow(page.locator(".brand"))
    page.go_back()
    agree()
    page.goto(page.url.replace("#c-c1", "#c-c8"))
    expect(page.get_by_role("radio", name="All")).to_be_checked()
    expect(page.locator(".criterion:visible")).to_have_count(10)
    page.go_back()
    agree()
    page.go_back()
    expect(page.get_by_label("Filter tasks")).to_have_value("domain-1")
    assert column(page, "tasks", 2) == ["30.0%", "10.0%"]


def test_a_filter_that_hides_the_open_criterion_outlives_a_reload(mixed, visit):
    page = task_page(mixed, visit)
    open_criterion(page, "hard-0")
    expect(page).to_have_url(re.compile("#c-hard-0$"))
    page.get_by_role("radio", name="Missed").check()

    page.reload()

    expect(page.get_by_role("status")).to_have_text("42 of 62 shown")


@pytest.mark.parametrize("width", [1280, 360])
def test_down_scrolls_the_page_and_j_moves_among_criteria(mixed, visit, width):
    page = task_page(mixed, visit, viewport={"width": width, "height": 720})

    expect(page.locator("h1")).to_be_in_viewport()

    for _ in range(5):
        page.keyboard.press("ArrowDown")

    expect(page.locator("h1")).not_to_be_in_viewport()
    assert page.locator(".criterion[open]").count() == 0
    for key in "jjjk":
        page.keyboard.press(key)
    expect(page.locator(".criterion[open] .says")).to_have_text("hard-1")


def long_transcript(folder):
    """Results come late and out of order, as a subagent's do."""
    transcript = AttemptFolder(folder).transcript()
    picture = transcript.add_image(label_png(), "image/png", 900, 500)
    entries = [Start(conversation="c", system="Work.", text="Check the beam.")]
    for n in range(1, 101):
        arguments = f'{{"command": "step {n} <script>"}}'
        entries.append(
            Reply(text="", calls=[ToolCall(id=str(n), name="shell", arguments=arguments)])
        )
        entries += [
            ToolResult(
                call_id=str(m), text=f"did {m}", is_error=m == 73, images=[picture] * (m == 40)
            )
            for m in (n, n - 1)
            if n % 2 == 0
        ]
    entries += [ToolResult(call_id="lost", text=SCRIPT), Prompt(text="Help.", is_system=True)]
    (folder / "transcript.jsonl").write_text("".join(f"{e.model_dump_json()}\n" for e in entries))


def test_a_long_transcript_has_an_index_of_turns_pictures_and_errors(tmp_path, visit):
    long_transcript(tmp_path / "no-store/one/a")
    attempt = AttemptSummary(task="finance/a", folder="one/a")
    page = task_page(report(tmp_path, tally("one", [verdict()], [attempt])), visit)
    follow(page.get_by_role("link", name="Agent transcript"))
    listed = page.locator(".index li:visible")

    expect(listed).to_have_count(101)
    page.get_by_role("radio", name="Pictures 1").check()
    expect(listed.locator("b")).to_have_text("Turn 40")
    expect(listed.locator("img")).to_be_visible()
    page.get_by_role("radio", name="Errors 1").check()
    expect(listed.locator("small")).to_have_text("step 73 <script>")
    listed.click()
    expect(page.locator("#turn-73 .result")).to_be_in_viewport()
    expect(page.locator("#turn-73 .result")).to_contain_text("Tool error did 73")
    expect(listed).to_be_in_viewport()
    expect(page.locator("#turn-100 h3")).to_contain_text(
        ["shell", "A result whose call is not stored", "Another system prompt"]
    )


def test_each_kind_of_number_has_one_form(tmp_path, visit):
    costs = [0.004, 0.0567, 12, 1234.5]
    page = visit(report(tmp_path, graded("one", lambda n, repeat: n, costs.__getitem__, tasks=4)))

    assert sorted(column(page, "tasks", 7)) == ["$0.06", "$1,234.50", "$12.00", "<$0.01"]
    assert [numbers.tokens(n) for n in (12, 999.7, 999_990, 1_234_567)] == [
        *("12", "1.0k", "1.0M", "1.2M")
    ]
    assert [numbers.duration(n) for n in (0.00001, 12, 600, 7200)] == [
        *("0.0 s", "12.0 s", "10.0 min", "2.0 h")
    ]
