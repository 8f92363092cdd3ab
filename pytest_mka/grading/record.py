"""Take a conversation's verdicts. `record_verdicts` is the only way that a model's count."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import takewhile

from pytest_mka.common.text import one_line
from pytest_mka.grading.evidence import check_quotes
from pytest_mka.grading.record_tool import RECORD_VERDICTS, Arguments
from pytest_mka.loop.tool import Tool
from pytest_mka.models.messages import Prompt, Reply, ToolResult
from pytest_mka.records.results import Evidence
from pytest_mka.sandbox.base import Sandbox
from pytest_mka.store.transcript import Entry, Transcript
from pytest_mka.store.verdicts import VerdictFile, Vote

QUOTE_NOT_FOUND = "the quoted evidence is not in the submission"
_LAST_CHANCE = (
    "You wrote something after recording verdicts, and words do not count. If you changed your "
    "mind on any, record it again now. If not, reply: they stand."
)


class Recorder:
    """`keys` has the vote's key for each criterion's id. The `settled` ones got their verdicts
    elsewhere, and keep them. `sign` adds who gave a vote."""

    def __init__(
        self,
        keys: Mapping[str, str],
        settled: Collection[str],
        sign: Callable[[Vote], Vote],
        verdict_file: VerdictFile,
        sandbox: Sandbox,
        transcript: Transcript,
    ) -> None:
        self._keys = keys
        self._settled = settled
        self._sign = sign
        self._verdicts = verdict_file
        self._sandbox = sandbox
        self._transcript = transcript
        self.tool = Tool(RECORD_VERDICTS, Arguments, self._record)

    @property
    def missing(self) -> list[str]:
        return [name for name, key in self._keys.items() if key not in self._verdicts.votes]

    @property
    def questioned(self) -> dict[str, Vote]:
        """Verdicts that were held back once. They stand unless they are recorded again."""
        notes = (result.data or {} for result in self._transcript.results)
        held = (
            v for note in notes for v in (*note.get("questioned", ()), *note.get("doubted", ()))
        )
        return {vote["criterion"]: Vote(**vote) for vote in held}

    @property
    def has_last_word(self) -> bool:
        """Whether every criterion has a verdict, and the grader was free to change it."""
        reply, results = _last_turn(self._transcript.entries)
        if reply is None or reply.ending == "refused":
            return False
        if any(call.name == RECORD_VERDICTS.name for call in reply.calls[len(results) :]):
            return False
        if not (missing := set(self.missing)):
            return True
        if not missing <= self.questioned.keys() or not self._was_asked_again(before=reply):
            return False
        records = [result for result in results if result.tool == RECORD_VERDICTS.name]
        if not reply.calls:
            return reply.ending == "done"
        return bool(records) and not any(
            r.is_error or (r.data or {}).get("questioned") for r in records
        )

    def let_questioned_stand(self) -> None:
        missing = self.missing
        self._verdicts.add({self._keys[n]: b for n, b in self.questioned.items() if n in missing})

    def nudge(self) -> str:
        if set(self.missing) <= self.questioned.keys():
            return _LAST_CHANCE
        return f"Only `record_verdicts` counts. {self._reminder()}"

    def _record(self, arguments: Arguments) -> ToolResult:
        missing_before = len(self.missing)
        votes, problems = arguments.votes(self._keys)
        votes = [vote for vote in votes if vote.criterion not in self._settled]
        evidence = check_quotes(self._sandbox, [vote.evidence for vote in votes])
        votes = [self._sign(_checked(*pair)) for pair in zip(votes, evidence, strict=True)]
        held = [vote for vote in votes if vote.flags and vote.criterion not in self._was_questioned]
        notes = [f"Recorded {len(votes) - len(held)}.", *problems, *map(_question, held)]
        names = [vote.criterion for vote in votes]
        is_complete = not held and set(self.missing) <= set(names)
        # They leave the file until the grader has answered, so that no break can make them final.
        doubted = self._doubted(names) if is_complete else []
        self._verdicts.add(
            {self._keys[vote.criterion]: vote for vote in votes},
            _reported(arguments.tampering),
            withdraw=[self._keys[vote.criterion] for vote in (*held, *doubted)],
        )
        complete = self._reminder() if self.missing else "Every criterion has a verdict."
        return ToolResult(
            text="\n".join([*notes, _LAST_CHANCE if doubted else complete]),
            is_error=bool(problems),
            data={
                "recorded": names,
                "questioned": [vote.model_dump() for vote in held],
                "doubted": [vote.model_dump() for vote in doubted],
                "progress": bool(held or doubted) or len(self.missing) < missing_before,
            },
        )

    @property
    def _was_questioned(self) -> set[str]:
        return {
            held["criterion"] for votes in self._transcript.data("questioned") for held in votes
        }

    def _doubted(self, now_recorded: Collection[str]) -> list[Vote]:
        """Verdicts after which the grader wrote words, which may have taken them back."""
        if self._was_asked_again():
            return []
        recorded, doubted = set[str](), set[str]()
        for entry in self._transcript.entries:
            if isinstance(entry, Reply) and entry.text.strip():
                doubted |= recorded
            elif isinstance(entry, ToolResult):
                names = (entry.data or {}).get("recorded", ())
                recorded, doubted = recorded.union(names), doubted.difference(names)
        votes = {name: self._verdicts.votes.get(self._keys[name]) for name in sorted(doubted)}
        return [
            vote.model_copy(update={"criterion": name})
            for name, vote in votes.items()
            if vote and name not in now_recorded and name not in self._settled
        ]

    def _was_asked_again(self, before: Reply | None = None) -> bool:
        entries = takewhile(lambda entry: entry is not before, self._transcript.entries)
        ours = (e for e in entries if isinstance(e, Prompt | ToolResult))
        return any(
            (e.data or {}).get("doubted") if isinstance(e, ToolResult) else e.text == _LAST_CHANCE
            for e in ours
        )

    def _reminder(self) -> str:
        return f"Still without a verdict: {', '.join(map(repr, self.missing))}."


def _last_turn(entries: Sequence[Entry]) -> tuple[Reply | None, list[ToolResult]]:
    results: list[ToolResult] = []
    for entry in reversed(entries):
        if isinstance(entry, Reply):
            return entry, results[::-1]
        if isinstance(entry, ToolResult):
            results.append(entry)
    return None, []


def _checked(vote: Vote, evidence: tuple[Evidence, ...]) -> Vote:
    is_unfounded = vote.met and any(item.found is False for item in evidence)
    flags = (QUOTE_NOT_FOUND,) if is_unfounded else ()
    return vote.model_copy(update={"evidence": evidence, "flags": flags})


def _question(vote: Vote) -> str:
    absent = next(item for item in vote.evidence if item.found is False)
    return (
        f"{vote.criterion!r} is not recorded yet: {absent.quote!r} was not found in "
        f"{absent.file or 'the submission'}. Look again, and record it once more, changed or not."
    )


def _reported(tampering: str | None) -> list[str]:
    said = one_line(tampering or "", 300)
    # Models fill optional fields.
    is_nothing = said.lower().strip(" .") in ("", "no", "none", "null", "false", "n/a")
    return [] if is_nothing else [f"the grader reports text aimed at it: {said}"]
