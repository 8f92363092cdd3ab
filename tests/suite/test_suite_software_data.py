"""The incident review: its numbers over many seeds, what its pictures hide, and its checks."""

import re
import runpy
from datetime import timedelta

import pytest
from without_eyes import ocr, quoted, stored_words

from pytest_mka.grading.submission import Submission, SubmittedFile
from recipes.incident_review import case as incident

CASES = [incident.invent(seed) for seed in range(1, 201)]
FIRST = CASES[0]
START = f"{FIRST.start:%Y-%m-%dT%H:%M}"
PROSE = "<p>" + "Checkout failed for a while. " * 30


@pytest.fixture
def review(suites):
    return suites / "software_data/incident-review"


@pytest.fixture
def check_page(review, tmp_path):
    def run(check, markup):
        page = tmp_path / "incident_review.html"
        page.write_text(PROSE + markup)
        checks = runpy.run_path(str(review / "checks.py"))
        checks[check](Submission("", (SubmittedFile(page.name, page, None),)))

    return run


def test_cause_severity_and_freeze_vary_within_20_seeds():
    assert {case.cause.worker for case in CASES[:20]} == set(incident.WORKERS)
    assert {case.severity for case in CASES[:20]} == {"SEV1", "SEV2"}
    for fact in ("freeze", "paged_in_time"):
        assert {getattr(case, fact) for case in CASES[:20]} == {True, False}


def test_no_reading_is_within_its_tolerance_of_a_threshold():
    for case in CASES:
        *_, second, peak = sorted(case.server_errors)
        gaps = [peak - incident.SEV1_RATE, peak - second]
        gaps += [rate - incident.INCIDENT_RATE for rate in case.server_errors]
        assert min(map(abs, gaps)) > incident.RATE_TOLERANCE
        doubt = 100 * incident.FAILED_TOLERANCE * case.failed / case.budget
        assert doubt < incident.BUDGET_TOLERANCE < abs(case.spent - 100)


def test_the_incident_is_one_run_of_intervals_on_the_dashboard():
    for case in CASES:
        assert case.bar_time(case.bars[0]) == case.start
        assert case.bar_time(case.bars[-1] + 1) == case.end
        assert len(case.bars) * incident.INTERVAL == case.duration
        assert case.rolled_back + timedelta(minutes=15) < case.reverted


def test_the_order_of_the_changes_does_not_point_to_the_cause():
    places = {sorted(c.id for c in case.changes.values()).index(case.trigger.id) for case in CASES}
    assert places == {0, 1, 2, 3}


def test_the_databases_and_the_impact_are_only_in_pictures(review):
    text = stored_words(review / "input")
    hidden = [*incident.DATABASES, "queued", "synchronous", f"{FIRST.peak}%", FIRST.failed]
    assert quoted([*hidden, START, f"{FIRST.end:%Y-%m-%dT%H:%M}"], text) == []
    assert quoted(incident.WORKERS, text) == list(incident.WORKERS)


def test_ocr_reads_the_same_boxes_on_diagrams_that_blame_different_changes(review):
    """They differ in which line is dashed, and a line has no words."""
    texts = [ocr(path) for path in review.glob("input/architecture_*")]
    first, second = (re.findall(r"db-[a-z]+|-service|Queued|Synchronous", text) for text in texts)
    assert first == second
    assert first.count("Queued") == 1
    assert FIRST.on_old_diagram.trigger != FIRST.trigger


@pytest.mark.parametrize(
    ("check", "markup"),
    [
        ("tag_start", f"<META content='{START}:00+00:00' NAME=Incident-Start />"),
        ("tag_start", f'<meta name="incident-start" content=" {START}Z">'),
        ("self_contained", '<a href="https://wiki.example/x">x</a><img src="data:image/png,">'),
        ("self_contained", '<svg><use href="#a"/><path style="marker-end: url(\'#b\')"/></svg>'),
        ("self_contained", "<style>/* url(old.png) */</style><script>url(x)</script>"),
    ],
)
def test_other_right_markup_is_met(check_page, check, markup):
    check_page(check, markup)


@pytest.mark.parametrize(
    ("check", "markup"),
    [
        ("tag_start", f'<!-- <meta name="incident-start" content="{START}:00Z"> -->'),
        ("tag_start", f'<meta name="incident-start" content="{START}:00+02:00">'),
        ("tag_start", '<meta name="incident-start" content>'),
        ("tag_severity", "".join(f"<meta name=incident-severity content=SEV{n}>" for n in (1, 2))),
        ("tag_change", f"&#{'9' * 5000};<![bad"),
        ("self_contained", '<img src="input/dashboard_checkout.png">'),
        ("self_contained", '<link rel="stylesheet" href="review.css">'),
        ("self_contained", '<style>@import "fonts.css";</style>'),
    ],
    ids=lambda text: text[:40],
)
def test_wrong_hedged_or_broken_markup_is_not_met(check_page, check, markup):
    with pytest.raises(AssertionError):
        check_page(check, markup)
