"""An attempt's conversations, turn by turn."""

import base64
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_mka.common.errors import MkaError
from pytest_mka.models.messages import Image, Reply, ToolResult, parse_arguments
from pytest_mka.report.html.links import page_name
from pytest_mka.report.html.runs import Run
from pytest_mka.report.html.site import Site
from pytest_mka.store.attempt import AttemptFolder
from pytest_mka.store.transcript import Entry, Transcript
from pytest_mka.store.verdicts import GradingFolder, VerdictFile

_PICTURES = 200
_LINE_LETTERS = 110
_SUFFIXES = {"image/png": ".png"}


@dataclass(frozen=True)
class Conversation:
    title: str
    page: str
    read: Callable[[], Transcript]
    criteria: Collection[str] = ()


@dataclass
class Turn:
    """A reply with the results of its calls, and whatever else came before the next reply."""

    reply: Reply | None
    results: list[ToolResult] = field(default_factory=list)
    others: list[Entry] = field(default_factory=list)


def conversations(
    run: Run, task: str, repeat: int, folder: AttemptFolder
) -> Iterator[Conversation]:
    if folder.is_started:
        yield Conversation("Agent", page_name(run.name, task, repeat, "agent"), folder.transcript)
    gradings = _gradings(run, folder)
    for number, grading in enumerate(gradings, 1):
        title = f"Grader {number}" if len(gradings) > 1 else "Grader"
        page = page_name(run.name, task, repeat, "grader", number)
        yield Conversation(title, page, grading.transcript, grading.keys.keys())


def _gradings(run: Run, folder: AttemptFolder) -> list[GradingFolder]:
    """Other graders may have judged the attempt too, but not for these results."""
    if "grader" not in run.results.settings:
        names = sorted(path.name for path in (folder.path / "grading").glob("*"))
        return [each for name in names for each in GradingFolder.all_of(folder, name)]
    grader = run.results.settings["grader"]
    gradings = VerdictFile(folder).gradings_by(grader) if grader else []
    return GradingFolder.of_gradings(folder, reversed(gradings))


def transcript_values(conversation: Conversation, site: Site) -> dict[str, Any]:
    try:
        transcript = conversation.read()
    except (MkaError, OSError) as error:
        return {"problem": str(error)}
    images = {image.name: image for result in transcript.results for image in result.images}
    shown = list(images.values())[:_PICTURES]
    return {
        "problem": None,
        "spend": transcript.spend,
        "turns": _turns(transcript.entries),
        "pictures": {image.name: _published(transcript, image, site) for image in shown},
        "most_pictures": _PICTURES,
        "arguments_of": _arguments,
        "opening_of": _opening,
    }


def _turns(entries: Sequence[Entry]) -> list[Turn]:
    """The first has no reply: it is what the model was told."""
    turns = [Turn(None)]
    for entry in entries:
        if isinstance(entry, Reply):
            turns.append(Turn(entry))
        elif isinstance(entry, ToolResult):
            turns[-1].results.append(entry)
        else:
            turns[-1].others.append(entry)
    return turns


def _published(transcript: Transcript, image: Image, site: Site) -> str | None:
    """None if the store's copy is lost or changed."""
    try:
        content = base64.b64decode(transcript.base64_of(image))
    except (MkaError, OSError):
        return None
    return site.add_picture(content, _SUFFIXES.get(image.media_type, ".jpg"))


def _opening(text: str, lines: int) -> str:
    """What is shown before the fold: whole words, and all of it if little would be left."""
    start = "\n".join(text[: lines * _LINE_LETTERS].split("\n")[:lines])
    if len(text) - len(start) < 2 * _LINE_LETTERS:
        return text
    return start if text[len(start)].isspace() else re.sub(r"\s+\S*$", "", start)


def _arguments(written: str) -> dict[str, str]:
    parsed = parse_arguments(written)
    if parsed is None:
        return {"not valid JSON": written}
    return {name: _readable(value) for name, value in parsed.items()}


def _readable(value: object) -> str:
    if isinstance(value, str):
        return value
    line = json.dumps(value, ensure_ascii=False)
    return line if len(line) < 100 else json.dumps(value, ensure_ascii=False, indent=2)
