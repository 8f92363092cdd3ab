"""The `facts` command, on which Python checks rest."""

import json
from argparse import Namespace

from .document import Document, open_document
from .errors import BadRequest


def facts(args: Namespace) -> str:
    document = open_document(args.path)
    if args.fact == "text":
        return json.dumps({"text": all_words(document)})
    if args.fact == "cells":
        return json.dumps({"sheets": document.cells()})
    if document.format.family in ("text", "table", "archive", "unknown"):
        raise BadRequest(f"it has no pages ({document.format.label})")
    return json.dumps({"pages": document.page_count()})


def all_words(document: Document) -> str:
    """The file's own words, with those that OCR finds in its scans."""
    if document.format.family not in ("pdf", "image"):
        return document.text()
    parts = (
        document.with_ocr(part) if part.needs_ocr else part for part in document.description.parts
    )
    return "\n\n".join(part.text for part in parts if part.text)
