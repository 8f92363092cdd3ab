"""Apply both kinds of gate."""

from collections.abc import Sequence

from pytest_mka.analysis.baseline import check_baseline
from pytest_mka.analysis.gates import Gate, GateResult
from pytest_mka.records.results import GateOutcome, Results


def apply_gates(
    results: Results, gates: Sequence[Gate], baseline: Results | None
) -> tuple[Results, list[GateResult]]:
    """The results with the gates' verdicts in them, and those verdicts."""
    verdicts = [gate.check(results) for gate in gates]
    if baseline:
        verdicts.append(check_baseline(results, baseline))
    recorded = tuple(GateOutcome(**vars(verdict)) for verdict in verdicts)
    return results.model_copy(update={"gates": recorded}), verdicts
