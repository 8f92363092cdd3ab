"""The `view` and `render` commands."""

import errno
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import limits
from .document import open_document
from .errors import BadRequest
from .pictures import encode
from .selection import WHOLE, Crop, Selection


def view(args: Namespace) -> str:
    crop = WHOLE if args.crop is None else Crop.parse(args.crop)
    picture = open_document(args.path).picture(args.page, crop)
    data, media_type, (width, height) = encode(picture.image)
    with _writing(args.out, args.path):
        args.out.write_bytes(data)
    return json.dumps(
        {"media_type": media_type, "width": width, "height": height, "caption": picture.caption}
    )


def render(args: Namespace) -> str:
    document = open_document(args.path)
    selection = Selection(args.pages, args.sheet, args.range)
    shots = document.shots(selection)
    if args.pages is None and len(shots) > limits.RENDERED_PAGES:
        rest = f"{limits.RENDERED_PAGES + 1}-{len(shots)}"
        print(f"mka: pages {rest} are left out: add --pages {rest} for them", file=sys.stderr)
        shots = shots[: limits.RENDERED_PAGES]
    paths = [args.out / f"{stem}.png" for stem, _ in shots]
    for path, (_, draw) in zip(paths, shots, strict=True):
        image = draw().image
        with _writing(path, args.path):
            image.save(path, compress_level=2)
    if note := document.note():
        print(f"mka: {note}", file=sys.stderr)
    return "\n".join(map(str, paths))


@contextmanager
def _writing(target: Path, source: Path) -> Iterator[None]:
    try:
        if target.exists() and target.samefile(source):
            raise BadRequest("the picture would overwrite it: give another --out")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise
        raise BadRequest(f"cannot write {target}: {error.strerror}; give another --out") from error
