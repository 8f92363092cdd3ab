"""Write the files that a run leaves."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pytest_mka.common.errors import MkaError
from pytest_mka.evaluation.results import archive
from pytest_mka.plugin.state import State
from pytest_mka.records.results import Results
from pytest_mka.store.files import write_record
from pytest_mka.store.lookup import FoundRun


class Outputs:
    """One that fails costs neither the others nor the summary."""

    def __init__(self, state: State, results: Results) -> None:
        self._state = state
        self._results = results
        self.written: list[Path] = []
        self.problems: list[str] = []

    def write(self, *, to_store: bool) -> None:
        for step in self._steps(to_store):
            try:
                step()
            except MkaError as error:
                self.problems.append(str(error))

    def _steps(self, to_store: bool) -> Iterator[Callable[[], object]]:
        state, settings = self._state, self._state.settings
        if to_store:
            yield lambda: archive(state.run, list(state.tasks.values()), self._results)
        if not (state.tasks or self._results.gates):
            return
        if json := settings.json:
            yield lambda: write_record(json, self._results)
        if markdown := settings.markdown:
            yield lambda: self._markdown(markdown)
        if html := settings.html:
            yield lambda: self._html(html)

    def _markdown(self, path: Path) -> None:
        from pytest_mka.report.markdown_file import write_markdown

        write_markdown(path, self._results)

    def _html(self, path: Path) -> None:
        from pytest_mka.report.html import write_report

        settings = self._state.settings
        run = FoundRun(self._results, settings.store / settings.run, settings.store)
        sandboxes = settings.sandbox([settings.project, settings.store])
        self.written.append(
            write_report([run], path, project=settings.project, sandboxes=sandboxes)
        )
