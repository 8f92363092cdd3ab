"""Rules on the brief: what it gives away, and what it promises."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from pytest_mka.authoring.finding import Finding
from pytest_mka.authoring.lint import wording
from pytest_mka.tasks.layout import TASK_FILES
from pytest_mka.tasks.task import Criterion, Task
from pytest_mka.tasks.yaml_tree import read_yaml

_FILE_NAME = re.compile(
    r"(?<![\w/.:-])(input/)?((?:[\w-]+/)*[\w-][\w.-]*\."
    r"(?:pdf|xls[xm]?|docx?|pptx?|png|jpe?g|tiff?|svg|csv|tsv|txt|(?:geo)?json|dxf|dcm|zip))\b",
    re.I,
)
_READS = re.compile(
    r"\b(read|see|use|using|from|open|review|study|check|attached|provided|given|shown|in)\b", re.I
)
_WRITES = re.compile(
    r"\b(write|save[ds]?|create|produce|deliver\w*|return|submit|name[d]?|call(ed)?|export|output"
    r"|make|build|prepare|put|generate|draw|send|give|record|report|present|hand)\b",
    re.I,
)
_PROMISES_FILES = re.compile(
    r"\b(the attached|(is|are|have) attached|input folder|input files?)\b", re.I
)
_OFFERS_A_CHOICE = re.compile(r"\b(or|and|whether|either)\b", re.I)


def missing_inputs(
    task: Task, inputs: Sequence[str], deliverables: Sequence[str]
) -> Iterator[Finding]:
    # A name may hold spaces, and then only its last word is recognised in the brief.
    known = [PurePosixPath(name).name.casefold() for name in (*inputs, *deliverables)]
    absent = [
        name
        for name in dict.fromkeys(_files_to_read(task.prompt))
        if not any(_is_last_part(PurePosixPath(name).name.casefold(), whole) for whole in known)
    ]
    causes = [f"the brief names {name!r}, which input/ lacks." for name in absent]
    if not inputs and not absent and (promise := _PROMISES_FILES.search(task.prompt)):
        causes.append(f"the brief says {promise[0]!r}, but input/ holds nothing.")
    for cause in causes:
        hint = "Add the file, or fix the brief."
        yield Finding("missing-input", task.file, _place(task), None, cause, hint)


def _is_last_part(part: str, name: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(part)}$", name) is not None


def _files_to_read(prompt: str) -> Iterator[str]:
    """A brief also names the files that it asks for."""
    for sentence in wording.sentences(prompt):
        for found in _FILE_NAME.finditer(sentence):
            before = sentence[: found.start()]
            if found[1] or (_READS.search(before) and not _WRITES.search(before)):
                yield found[2]


def _place(task: Task) -> str:
    if task.file.name not in TASK_FILES:
        return "'Prompt'"
    keys = read_yaml(task.file).value
    assert isinstance(keys, dict)
    return keys["prompt"].place


def leaked_answers(task: Task) -> Iterator[Finding]:
    for criterion in task.criteria:
        if not criterion.is_penalty and (answer := _leak(criterion, task.prompt)):
            cause = f"the brief gives away {answer!r}, the answer to {criterion.id!r}."
            hint = "Take it out of the brief, so that it has to be found in the inputs."
            yield Finding.on(task, criterion, "leaked-answer", cause, hint)


def _leak(criterion: Criterion, prompt: str) -> str | None:
    """A brief rightly states the form that the work must take, so form is left alone."""
    reference = criterion.reference
    if not reference or wording.ABOUT_FORM.search(f"{criterion.text} {reference}"):
        return None
    if number := wording.leading_quantity(reference):
        is_telling = len(re.sub(r"\D", "", number).strip("0")) >= (2 if "." in number else 3)
        is_given = wording.is_among_numbers(number, criterion.text)
        return (
            number
            if is_telling and not is_given and wording.is_among_numbers(number, prompt)
            else None
        )
    phrase = wording.plain(reference)
    if " " not in phrase or phrase in wording.plain(criterion.text):
        return None
    telling = (s for s in wording.sentences(prompt) if not _OFFERS_A_CHOICE.search(s))
    is_told = any(f" {phrase} " in f" {wording.plain(sentence)} " for sentence in telling)
    return reference if is_told and wording.asks_for_an_answer(criterion.text) else None
