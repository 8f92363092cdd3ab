"""The rotor clearance task."""

from dataclasses import replace

import pytest
from without_eyes import quoted, stored_words

from pytest_mka.taskkit.paper import Paper
from recipes.rotor_clearance import case as facts
from recipes.rotor_clearance import drawings, parts

CASES = [facts.invent(seed) for seed in range(1, 61)]


@pytest.fixture
def inputs(suites):
    return suites / "engineering/rotor-clearance/input"


def test_decisions_vary():
    assert {case.design.decision for case in CASES[:20]} == set(facts.DECISIONS)


def test_no_clearance_is_within_its_tolerance_of_the_requirement():
    for design in (case.design for case in CASES):
        for minimum in (design.worst_minimum, design.statistical_minimum):
            assert abs(minimum - design.required) > 2 * facts.TOLERANCE
        assert design.reshimmed.worst_minimum > design.required + 2 * facts.TOLERANCE
        assert design.radial > facts.RADIAL_MINIMUM + 2 * facts.TOLERANCE


def test_each_misreading_changes_the_decision():
    for case in CASES:
        design = case.design
        miscounted = replace(design, shims=facts.SHIMS if design.decision == "RELEASE" else 0)
        assert design.decision not in {
            d.decision for d in (case.printed, case.superseded, miscounted)
        }


def test_the_loop_adds_up_to_the_smallest_gap_drawn():
    for design in (case.design for case in CASES):
        drawn = {part.name: [x for x, _ in part.outline] for part in parts.assembly(design)}
        gap = min(drawn["rotor"]) - max(drawn["screw"])
        assert gap == pytest.approx(sum(size.sign * size.nominal for size in design.loop.values()))
        assert 0 < gap < design.chamber - max(drawn["rotor"]) + 5


def test_the_deciding_sizes_are_only_in_pictures(inputs):
    design, text = CASES[0].design, stored_words(inputs)
    sizes = (design.spacer, design.recess, design.chamber, design.seat, design.rotor)
    assert quoted([*sizes, *(f"{size:.2f}" for size in sizes), "wear plate", "spacer"], text) == []
    assert quoted([design.speed], text)


def test_even_perfect_ocr_does_not_say_where_the_shims_are(monkeypatch):
    def lettering(design):
        words = []
        monkeypatch.setattr(Paper, "text", lambda _, at, text, *size, **style: words.append(text))
        drawings.assembly_drawing(design)
        return words

    one, three = (replace(CASES[0].design, shims=count) for count in (1, 3))
    assert one.decision != three.decision
    assert "SHIM" in lettering(one) == lettering(three)
