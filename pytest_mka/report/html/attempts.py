"""The pages of one attempt: its verdicts beside the work, and its transcripts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.analysis.wsr import wsr
from pytest_mka.report.html import citing
from pytest_mka.report.html.citing import Lead, Place
from pytest_mka.report.html.drawing.orders import Drawn
from pytest_mka.report.html.drawing.quotes import PlainText
from pytest_mka.report.html.links import page_name
from pytest_mka.report.html.runs import Outcome, Run, count_outcomes, is_flagged, outcome_of
from pytest_mka.report.html.sources import Sources, find_sources
from pytest_mka.report.html.studio import Studio
from pytest_mka.report.html.templating import Pages
from pytest_mka.report.html.transcripts import Conversation, conversations, transcript_values
from pytest_mka.results import Verdict
from pytest_mka.store.attempt import Attempt
from pytest_mka.tasks.task import ANSWER

_SUBMITTED_PAGES = 40
_INPUT_PAGES = 30


@dataclass(frozen=True)
class Row:
    verdict: Verdict
    outcome: Outcome
    is_flagged: bool
    leads: list[tuple[Lead, Place | None]]
    conversations: list[Conversation]


@dataclass(frozen=True)
class AttemptPages:
    pages: Pages
    studio: Studio
    run: Run
    task: str
    repeat: int

    def write(self, project: Path) -> Collection[str] | None:
        """Returns the names of the task's inputs, if they are known."""
        run, verdicts = self.run, self.run.attempts[self.task, self.repeat]
        sources = find_sources(run, self.task, self.repeat, project)
        talks: list[Conversation] = []
        with sources.noting("work"):
            if sources.folder:
                talks.extend(conversations(run, self.task, self.repeat, sources.folder))
        common = {
            "run": run,
            "task": run.tasks[self.task],
            "repeat": self.repeat,
            "conversations": talks,
        }
        for talk in talks:
            values = transcript_values(talk, self.pages.site) | {"conversation": talk}
            self.pages.write(talk.page, "transcript", common | values)
        work = self._work(sources.attempt, verdicts) if sources.attempt else {}
        values = {
            "summary": run.summaries.get((self.task, self.repeat)),
            "wsr": wsr(verdicts),
            "counts": count_outcomes(verdicts),
            "rows": [self._row(verdict, sources, work, talks) for verdict in verdicts],
            "sources": sources,
            "work": work,
            "inputs": self._inputs(sources),
        }
        self.pages.write(page_name(run.name, self.task, self.repeat), "attempt", common | values)
        return sources.inputs

    def _work(self, attempt: Attempt, verdicts: Sequence[Verdict]) -> dict[str, Drawn]:
        """The files and the answer, by the ids of their elements."""
        leads = [lead for verdict in verdicts for lead in citing.leads(verdict, attempt.files)]
        files = self.studio.draw(
            attempt.files,
            {name: citing.citations_in(name, leads) for name in attempt.files},
            pages=_SUBMITTED_PAGES,
            store=self.run.store,
            conversions=attempt.folder.conversions,
        )
        text = PlainText(attempt.answer)
        marks = {key: text.mark(c.quote) for key, c in citing.citations_in(ANSWER, leads).items()}
        answer = Drawn(ANSWER, text=text.shown, marks=marks, notes=text.notes)
        return _with_ids("file", files) | {"final-answer": answer}

    def _inputs(self, sources: Sources) -> dict[str, Drawn]:
        inputs = sources.inputs or {}
        files = {name: path for name, path in inputs.items() if isinstance(path, Path)}
        drawn = []
        with sources.noting("brief"):
            drawn = self.studio.draw(files, {}, pages=_INPUT_PAGES, store=self.run.store)
        absent = [Drawn(name, notes=[why]) for name, why in inputs.items() if isinstance(why, str)]
        return _with_ids("input", drawn + absent)

    def _row(
        self,
        verdict: Verdict,
        sources: Sources,
        work: Mapping[str, Drawn],
        talks: list[Conversation],
    ) -> Row:
        leads = citing.leads(verdict, sources.attempt.files if sources.attempt else ())
        placed = [(lead, citing.place_of(lead, work)) for lead in leads]
        about_it = [talk for talk in talks if verdict.criterion in talk.criteria]
        return Row(
            verdict,
            outcome_of(verdict),
            is_flagged(verdict),
            [(lead, place) for lead, place in placed if place or lead.is_cited],
            about_it if verdict.judge in ("grader", None) else [],
        )


def _with_ids(kind: str, files: Sequence[Drawn]) -> dict[str, Drawn]:
    return {f"{kind}{number}": drawn for number, drawn in enumerate(files, 1)}
