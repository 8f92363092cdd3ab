"""Describe one page of a PDF. Places are fractions of the upright page, as crops are."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pymupdf

from .description import Part
from .office_text.wording import count, listed, quote, when
from .pages import paper_size

_TEXT_FLAGS = pymupdf.TEXT_PRESERVE_WHITESPACE
_SCAN_CHARACTERS = 200
_TINY_POINTS = 1.5
_LISTED_PICTURES = 20
_PROBE_PIXELS = 1400
_FAINTEST_CONTRAST = 8


@dataclass
class _Run:
    """Words in one style."""

    text: str
    style: str
    box: pymupdf.Rect
    baseline: float
    size: float
    invisible: bool
    hidden: str = ""


def describe_page(page: pymupdf.Page) -> Part:
    runs = list(_runs(page))
    pictures = [pymupdf.Rect(image["bbox"]) for image in page.get_image_info()]
    covered = sum(map(abs, pictures)) / abs(page.rect)
    _mark_hidden(page, runs, scanned=covered > 0.7)
    rows = _rows(runs)
    extras = [*_fields(page), *_annotations(page)]
    turned = when(page.rotation, f"stored turned by {page.rotation}°")
    lines = [
        listed(paper_size(page.rect.width, page.rect.height), turned),
        *_text_lines(page, rows),
        *_picture_lines(page),
        *(line for line, _ in extras),
        *_links(page),
    ]
    words = [*(_joined(row, " ") for row in rows), *(words for _, words in extras if words)]
    characters = sum(len(run.text) for run in runs)
    unread = sum(run.text.count("\ufffd") for run in runs)
    return Part(
        "page",
        str(page.number + 1),
        lines,
        "\n".join(words),
        _hidden_passages(runs),
        needs_ocr=(not runs and bool(page.read_contents().strip()))
        or (covered > 0.3 and characters < _SCAN_CHARACTERS)
        or unread > characters / 3,
    )


def _runs(page: pymupdf.Page) -> Iterator[_Run]:
    text = page.get_text("dict", flags=_TEXT_FLAGS, clip=pymupdf.INFINITE_RECT())
    turn = page.rotation_matrix
    for block in text["blocks"]:
        for line in block["lines"]:
            for span in line["spans"]:
                if span["text"]:
                    box = pymupdf.Rect(span["bbox"]) * turn
                    baseline = (pymupdf.Point(span["origin"]) * turn).y
                    invisible = span["alpha"] == 0
                    yield _Run(span["text"], _style(span), box, baseline, span["size"], invisible)


def _style(span: dict[str, Any]) -> str:
    return f"{span['font']} {round(span['size'], 1):g}pt #{span['color'] & 0xFFFFFF:06X}"


def _mark_hidden(page: pymupdf.Page, runs: list[_Run], *, scanned: bool) -> None:
    """Text is hidden when the pixels where it stands are all one colour, whatever the trick."""
    from PIL import Image

    if not runs:
        return
    zoom = _PROBE_PIXELS / max(page.rect.width, page.rect.height)
    pixmap = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
    image = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
    for run in runs:
        if not any(map(str.isalnum, run.text)) or (run.invisible and scanned):
            continue
        if not run.box.intersects(page.rect):
            run.hidden = "off the page"
        elif run.invisible:
            run.hidden = "invisible"
        elif run.size < _TINY_POINTS:
            run.hidden = "too small to read"
        elif _is_blank(image, _letters(run) & page.rect, zoom):
            run.hidden = "covered, or in the background's colour"


def _letters(run: _Run) -> pymupdf.Rect:
    """A run's box without the leading, which the lines above and below reach into."""
    margin = min(run.box.width, run.box.height) * 0.25
    return pymupdf.Rect(run.box.x0, run.box.y0 + margin, run.box.x1, run.box.y1 - margin)


def _is_blank(image: Any, box: pymupdf.Rect, zoom: float) -> bool:
    if box.is_empty:
        return False
    darkest, lightest = image.crop(tuple((box * zoom).irect)).getextrema()
    return bool(lightest - darkest < _FAINTEST_CONTRAST)


def _rows(runs: list[_Run]) -> list[list[_Run]]:
    """Runs in the file's own order, which keeps columns apart and a table's rows together."""
    rows: list[list[_Run]] = []
    for run in runs:
        last = rows[-1][-1] if rows else None
        if last and abs(run.baseline - last.baseline) < 0.5 * max(run.size, last.size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [row for row in rows if any(run.text.strip() for run in row)]


def _gap(before: _Run, after: _Run, wide: str) -> str:
    distance = after.box.x0 - before.box.x1
    if abs(distance) > after.size:
        return wide
    return when(distance > 0.15 * after.size and before.text[-1] != " " != after.text[0], " ")


def _joined(row: list[_Run], wide: str) -> str:
    gaps = ["", *(_gap(row[i], run, wide) for i, run in enumerate(row[1:]))]
    return "".join(gap + run.text for gap, run in zip(gaps, row, strict=True)).strip()


def _text_lines(page: pymupdf.Page, rows: list[list[_Run]]) -> Iterator[str]:
    if not rows:
        yield "no selectable text"
    current: list[str] = []
    for row in rows:
        styles = list(dict.fromkeys(run.style for run in row if run.text.strip()))
        if styles != current:
            current = styles
            yield f"in {_styles_in(row, styles)}:"
        place = f"{row[0].box.x0 / page.rect.width:.2f},{row[0].box.y0 / page.rect.height:.2f}"
        hidden = listed(*dict.fromkeys(run.hidden for run in row))
        yield f"  @{place} {quote(_joined(row, ' | '))}" + when(hidden, f" [HIDDEN: {hidden}]")


def _styles_in(row: list[_Run], styles: list[str]) -> str:
    if len(styles) == 1:
        return styles[0]
    starts = {run.style: run.text.strip()[:24] for run in reversed(row) if run.text.strip()}
    return "; ".join(f"{style} (from {quote(starts[style])})" for style in styles)


def _hidden_passages(runs: list[_Run]) -> list[str]:
    passages: list[list[str]] = [[]]
    for run in runs:
        if run.hidden:
            passages[-1].append(run.text.strip())
        elif run.text.strip() and passages[-1]:
            passages.append([])
    return [" ".join(passage) for passage in passages if passage]


def _place(page: pymupdf.Page, box: Any) -> str:
    box = pymupdf.Rect(box) * page.rotation_matrix
    sides = (page.rect.width, page.rect.height) * 2
    return ",".join(f"{edge / side:.2f}" for edge, side in zip(box, sides, strict=True))


def _picture_lines(page: pymupdf.Page) -> Iterator[str]:
    pictures = page.get_image_info()
    for picture in pictures[:_LISTED_PICTURES]:
        size = f"{picture['width']}×{picture['height']} px"
        yield f"picture of {size} at {_place(page, picture['bbox'])}"
    if rest := pictures[_LISTED_PICTURES:]:
        yield f"and {count(len(rest), 'more picture')}: look at the page"
    if paths := sum(kind.endswith("-path") for kind, _ in page.get_bboxlog()):
        yield f"{count(paths, 'drawn path')} (rules, shapes or charts): look at the page"


def _fields(page: pymupdf.Page) -> Iterator[tuple[str, str]]:
    for field in page.widgets():
        value = str(field.field_value or "")
        name = quote(field.field_name or "") + when(field.field_label, f" ({field.field_label!r})")
        place = _place(page, field.rect)
        yield f"form field {name}, {field.field_type_string}, at {place}: {quote(value)}", value


def _annotations(page: pymupdf.Page) -> Iterator[tuple[str, str]]:
    for note in page.annots():
        kind, words, author = note.type[1], note.info["content"], note.info["title"]
        marks_text = kind in ("Highlight", "Underline", "StrikeOut", "Squiggly")
        line = listed(
            f"annotation ({kind}) at {_place(page, note.rect)}",
            when(author, f"by {quote(author)}"),
            f"over {quote(page.get_textbox(note.rect).strip())}" if marks_text else "",
            when(words, f"says {quote(words)}"),
        )
        yield line, words


def _links(page: pymupdf.Page) -> Iterator[str]:
    for link in page.get_links():
        if address := link.get("uri"):
            yield f"link at {_place(page, link['from'])} to {quote(address)}"
