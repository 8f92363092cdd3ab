"""People's labels."""

from dataclasses import dataclass

ItemId = tuple[str, int, str]
"""Task, repeat and criterion."""


@dataclass(frozen=True)
class Label:
    """One rater's answer to whether a criterion's text is true of a submission."""

    task: str
    criterion: str
    rater: str
    met: bool | None
    """None if it was left blank."""
    repeat: int | None = None
    """None stands for the first."""
    note: str | None = None
    key: str | None = None
    """From `item_keys`, if the label came from a workbook of ours."""

    @property
    def item(self) -> ItemId:
        return self.task, self.repeat or 1, self.criterion
