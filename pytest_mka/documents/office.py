"""Word documents and decks: described from their XML, drawn by LibreOffice."""

from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from . import cache, libreoffice
from .description import Description, Part
from .document import Document
from .selection import Crop, Selection, page_numbers

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pymupdf

    from .pictures import Picture

_ZIPPED = {"docx", "pptx", "xlsx", "xlsb", "odt", "odp", "ods"}


def validate(document: Document) -> bool:
    """Refuse a damaged file. Returns whether we were able to check."""
    if document.format.name not in _ZIPPED:
        return False
    from . import containers

    cache.kept_json(document.folder / "valid.json", lambda: containers.validate(document.path))
    return True


class _Office(Document):
    modern: str
    pdf_filter: str
    modern_filter: str

    def jobs(self) -> list[libreoffice.Job]:
        if (marker := self.folder / "converted").exists() and marker.read_text() == "done":
            return []
        validated = validate(self)
        steps = [f"pdf|pages.pdf|{self.pdf_filter}"]
        if self.format.name == self.modern:
            _ = self._from_xml  # A part that is missing is the file's fault, not LibreOffice's.
        else:
            steps.append(f"save|modern.{self.modern}|{self.modern_filter}")
        return [libreoffice.Job(self.path, self.format.import_filter, steps, marker, validated)]

    def _converted(self, name: str) -> Path:
        for job in self.jobs():
            libreoffice.run(job)
        return self.folder / name

    @cached_property
    def _pdf(self) -> "pymupdf.Document":
        from .pages import open_converted

        return open_converted(self._converted("pages.pdf"))

    @cached_property
    def _ooxml(self) -> Path:
        if self.format.name == self.modern:
            validate(self)
            return self.path
        return self._converted(f"modern.{self.modern}")

    @cached_property
    def _from_xml(self) -> Description:
        reader = import_module(f".office_text.{self.modern}", __package__)
        description: Description = reader.describe(self._ooxml)
        return description

    def page_count(self) -> int:
        return len(self._pdf)

    def draw(self, number: int, crop: Crop) -> "Picture":
        from .pages import draw

        title = f"{self.page_noun.capitalize()} {number} of {len(self._pdf)}"
        return draw(self._pdf[number - 1], crop, title)

    def describe(self) -> Description:
        described = self._from_xml
        outline = [f"{self.page_noun}s as rendered: {len(self._pdf)}", *described.outline]
        if self.format.name != self.modern:
            outline.append(f"read through a conversion to {self.modern}, which may alter styling")
        return Description(self.format.label, outline, described.parts)

    def has_unread_words(self) -> bool:
        from .pages import has_pictures

        return has_pictures(self._pdf)

    def quotable(self) -> list[str]:
        """The rendered text has list numbers, page numbers and field results."""
        return [page.get_text() for page in self._pdf.pages()]


class WordDocument(_Office):
    modern = "docx"
    pdf_filter = "writer_pdf_Export"
    modern_filter = "MS Word 2007 XML"

    def select(self, selection: Selection) -> "Iterator[Part]":
        """The XML does not say where pages break, so pages come from the rendering."""
        if selection.pages is None:
            return super().select(selection)
        from .pdf_page import describe_page

        selection.refuse_cells()
        caveat = "as rendered, perhaps in substitute fonts; for the file's own, omit --pages"
        numbers = page_numbers(selection.pages, len(self._pdf))
        parts = (describe_page(self._pdf[number - 1]) for number in numbers)
        return (replace(part, lines=[caveat, *part.lines], needs_ocr=False) for part in parts)


class Deck(_Office):
    page_noun = "slide"
    modern = "pptx"
    pdf_filter = "impress_pdf_Export"
    modern_filter = "Impress MS PowerPoint 2007 XML"
