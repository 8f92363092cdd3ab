"""Criteria that the brief pins to a key of results.json, or to the figure's file."""

import json
from collections.abc import Callable
from pathlib import Path

from pytest_mka import Submission

EXPECTED = json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))
Check = Callable[[Submission], None]


def figure_file(submission: Submission) -> None:
    figure = submission.file("release_figure.png")
    header = figure.path.read_bytes()[:24]
    assert header.startswith(b"\x89PNG"), "it is not a PNG"
    width = int.from_bytes(header[16:20])
    assert width >= EXPECTED["width"], f"it is {width} pixels wide"
    assert figure.page_count, "it holds no picture"


def _value_at(*keys: str) -> Check:
    """Measurements, which are the floats, have a tolerance; all else is exact."""
    expected = EXPECTED["results"]
    for key in keys:
        expected = expected[key]

    def check(submission: Submission) -> None:
        found = submission.file("results.json").json(*keys)
        assert _agrees(found, expected), f"{'.'.join(keys)} is {found!r:.60}, not {expected!r}"

    return check


def _agrees(found: object, expected: bool | float | str) -> bool:
    if isinstance(expected, str):
        return isinstance(found, str) and found.strip().upper() == expected
    if isinstance(expected, bool) or isinstance(found, bool):
        return found is expected
    slack = expected * EXPECTED["tolerance"] + 1e-9 if isinstance(expected, float) else 0
    return isinstance(found, int | float) and expected - slack <= found <= expected + slack


def _each_lot(key: str) -> list[Check]:
    return [_value_at("lots", lot, key) for lot in "KLMNPR"]


gel_run = _value_at("gel_run")
ladder = _value_at("ladder")
released_mg = _value_at("released_mg")
order_met = _value_at("order_met")
lane_k, lane_l, lane_m, lane_n, lane_p, lane_r = _each_lot("lane")
mass_k, mass_l, mass_m, mass_n, mass_p, mass_r = _each_lot("mass_kda")
purity_k, purity_l, purity_m, purity_n, purity_p, purity_r = _each_lot("purity_pass")
assay_k, assay_l, assay_m, assay_n, assay_p, assay_r = _each_lot("concentration_mg_ml")
decision_k, decision_l, decision_m, decision_n, decision_p, decision_r = _each_lot("decision")
