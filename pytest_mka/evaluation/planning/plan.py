"""What an invocation will reuse, what it will pay for, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from pytest_mka.common import text
from pytest_mka.common.errors import MkaError
from pytest_mka.evaluation.planning.earlier import EarlierWork
from pytest_mka.evaluation.run import Run
from pytest_mka.evaluation.suite import AttemptRequest
from pytest_mka.grading.judging import Judging
from pytest_mka.records.results import AttemptId
from pytest_mka.report.tables import dollars
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.run_record import RunRecord
from pytest_mka.store.verdicts import VerdictFile
from pytest_mka.tasks.task import Criterion

_REASONS_SHOWN = 10
_NAMES_SHOWN = 3


class Plan:
    """Making one reads the store, and changes nothing."""

    def __init__(
        self, run: Run, requests: Iterable[AttemptRequest], record: RunRecord | None
    ) -> None:
        self._run = run
        self._earlier = EarlierWork(run, record)
        self.new: list[AttemptId] = []
        self.resumed: dict[AttemptId, float | None] = {}
        """With what each has cost so far."""
        self.reused: set[AttemptId] = set()
        self.refused: list[AttemptId] = []
        """Those that will be errors, at no cost."""
        self.reused_verdicts = 0
        self.to_judge: dict[AttemptId, list[Criterion]] = {}
        """For each attempt that needs an agent or a judge."""
        self.to_grade: list[Criterion] = []
        """Those that the model judges, unless a rule settles them first."""
        self.has_own_tests = False
        self._conversations = 0
        self._verdict_files: list[VerdictFile] = []
        """While they are held, they need not be parsed again."""
        self._attempts_by_reason: dict[str, list[str]] = defaultdict(list)
        self._criteria_by_reason: dict[str, list[str]] = defaultdict(list)
        for request in filter(run.needs_attempt, requests):
            self._add(request)

    @property
    def runs_agent(self) -> bool:
        return self._run.traits.does_task and bool(self.new or self.resumed)

    @property
    def pays_agent(self) -> bool:
        return self.runs_agent and self._run.traits.paid

    def lines(self, *, in_full: bool = False) -> list[str]:
        reasons = [
            *_reasons(self._attempts_by_reason, "attempt", "attempts", in_full),
            *_reasons(self._criteria_by_reason, "criterion", "criteria", in_full),
        ]
        return [self._headline(), *(f"  {line}" for line in (*reasons, *self._notes()))]

    def _add(self, request: AttemptRequest) -> None:
        run = self._run
        criteria = list(filter(run.judges.can_judge, request.wanted))
        self.has_own_tests |= request.has_own_tests
        fields = run.key_fields(request.task, request.repeat)
        folder = run.find_attempt(request.task, request.repeat, fields)
        try:
            if not run.config.run.fresh and (attempt := folder.load()):
                self._reuse(request, Judging(run.judges, request.checks, attempt), criteria)
            else:
                run.refuse_to_attempt(request.task)
                self._attempt(request, folder, fields, criteria)
        except MkaError:
            # It is reported on that task's own criteria, and the others go on.
            self.refused.append(request.id)

    def _reuse(self, request: AttemptRequest, judging: Judging, criteria: list[Criterion]) -> None:
        self.reused.add(request.id)
        self._verdict_files.append(judging.stored.file)
        graded = judging.for_grader(criteria)
        pending = list(dict.fromkeys([*judging.new_checks(criteria), *graded]))
        self.to_grade += graded
        self.reused_verdicts += len(criteria) - len(pending)
        if pending:
            self.to_judge[request.id] = pending
        self._conversations += judging.conversations_for(graded)
        for criterion in graded:
            is_asked_for = self._run.judges.regrade and "--mka-regrade"
            why = is_asked_for or self._earlier.why_grade(judging.stored, criterion)
            self._criteria_by_reason[why].append(f"{_name(request.id)} [{criterion.id}]")

    def _attempt(
        self,
        request: AttemptRequest,
        folder: AttemptFolder,
        fields: Mapping[str, object],
        criteria: list[Criterion],
    ) -> None:
        run = self._run
        is_unfinished = folder.is_started and not run.config.run.fresh
        if is_unfinished and run.traits.resumable:
            self.resumed[request.id], why = folder.spend().cost_usd, "unfinished"
        else:
            self.new.append(request.id)
            why = "--mka-fresh" if run.config.run.fresh else ""
            why = "unfinished, and this agent starts over" if is_unfinished else why
        if run.traits.does_task:
            why = why or self._earlier.why_attempt(*request.id, fields)
            self._attempts_by_reason[why].append(_name(request.id))
        self.to_judge[request.id] = criteria
        self.to_grade += [criterion for criterion in criteria if not criterion.check]
        graded = [f"{_name(request.id)} [{c.id}]" for c in criteria if not c.check]
        self._conversations += run.judges.votes * run.judges.conversations_for(len(graded))
        if graded:
            self._criteria_by_reason["the work is new"] += graded

    def _headline(self) -> str:
        run = self._run
        parts = [text.count(len(self.new), "new attempt") + " to pay for" * run.traits.paid]
        if self.resumed:
            parts.append(f"{len(self.resumed):,} to resume")
        if self.reused:
            parts.append(f"{len(self.reused):,} reused")
        if (grader := run.judges.grader) and (graded := len(self.to_grade)):
            parts.append(f"{text.criteria(graded)} for {grader.client.spec.name} to grade")
        return f"run {run.folder.name}: {', '.join(parts)}"

    def _notes(self) -> Iterator[str]:
        if self.reused_verdicts:
            yield f"{text.count(self.reused_verdicts, 'verdict')} reused"
        if self.refused:
            names = _some(list(map(_name, self.refused)), in_full=False)
            yield f"{text.count(len(self.refused), 'attempt')} will end in an error: {names}"
        has_checks = any(each.check for criteria in self.to_judge.values() for each in criteria)
        if has_checks and self._run.judges.grader:
            yield "if we cannot read a file that a check needs, the grader judges that criterion"
        if self.pays_agent:
            yield f"estimate for the agent: {self._agents_cost()}"
        if self._conversations:
            yield f"estimate for the grader: {self._graders_cost()}"
        if not (self.pays_agent or self._conversations):
            yield "nothing to pay for"

    def _agents_cost(self) -> str:
        total, known = 0.0, set[AttemptFolder]()
        for (task, _), so_far in (dict.fromkeys(self.new, 0.0) | self.resumed).items():
            if not (costs := self._earlier.attempt_costs(task)):
                return "none, as the store has no cost of an attempt by this model"
            total += max(0.0, fmean(costs.values()) - (so_far or 0))
            known.update(costs)
        return f"{dollars(total)}, from {text.count(len(known), 'earlier attempt')}"

    def _graders_cost(self) -> str:
        if not (costs := self._earlier.conversation_costs):
            return "none, as the store has no cost of a grading by this model"
        total = dollars(fmean(costs) * self._conversations)
        return f"{total}, from {text.count(len(costs), 'earlier conversation')}"


def _reasons(
    by_reason: Mapping[str, Sequence[str]], singular: str, plural: str, in_full: bool
) -> Iterator[str]:
    groups = sorted(by_reason.items(), key=lambda group: -len(group[1]))
    shown = groups if in_full else groups[:_REASONS_SHOWN]
    for why, names in shown:
        listed = _some(names, in_full=in_full and plural == "attempts")
        yield f"{text.count(len(names), singular, plural)}: {text.one_line(why)} ({listed})"
    if rest := sum(len(names) for _, names in groups[len(shown) :]):
        yield f"{text.count(rest, singular, plural)}: other reasons, which --mka-dry-run lists"


def _some(names: Sequence[str], *, in_full: bool) -> str:
    shown = names if in_full else names[:_NAMES_SHOWN]
    more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
    return text.one_line(", ".join(shown)) + more


def _name(attempt: AttemptId) -> str:
    task, repeat = attempt
    return task + (f" r{repeat}" if repeat > 1 else "")
