"""Convert any number of files in one call of LibreOffice.

A macro does the work, since `--convert-to` makes only one output of each load, cannot show a
range, and does not say which file it failed on.
"""

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from html import escape
from pathlib import Path

from .. import cache, limits
from ..errors import BeyondRenderer, RendererError, Unreadable
from . import health

_SETTINGS = {
    # Otherwise the first start replaces our macro with an empty one.
    ("Setup/Office", "ooSetupInstCompleted"): "true",
    # After an upgrade it tests its graphics for a second, and a new profile would count as one.
    ("Setup/Product", "ooSetupLastVersion"): "999.0",
    ("Office.Calc/Formula/Load", "OOXMLRecalcMode"): "1",
    ("Office.Calc/Formula/Load", "ODFRecalcMode"): "1",
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks"): "true",
    ("Office.Common/Misc", "UseOpenCL"): "false",
    ("Office.Recovery/RecoveryInfo", "Enabled"): "false",
    ("Setup/L10N", "ooSetupSystemLocale"): "en-US",
}
# Office's newer typefaces. Where they are missing, the system's own choice is so much wider that
# text seems to overflow.
_NEAREST_TO_CARLITO = ("Aptos", "Aptos Display", "Aptos Narrow", "Calibri Light", "Segoe UI")
_BEYOND = "beyond: "
_LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'


@dataclass(frozen=True)
class Job:
    source: Path
    import_filter: str
    steps: Sequence[str]
    """What libreoffice.bas does with the loaded file. Its outputs land beside `marker`."""
    marker: Path
    """Written last, to say that the job is over."""
    validated: bool = True
    """We found the file well formed, so that a refusal to load it is LibreOffice's fault."""
    copy: Callable[[Path, Path], object] = shutil.copyfile


def run(job: Job) -> None:
    run_all([job])
    if (outcome := job.marker.read_text(errors="replace")).startswith(_BEYOND):
        raise BeyondRenderer(outcome.removeprefix(_BEYOND))
    if outcome != "done":
        raise Unreadable("it is corrupt or encrypted: LibreOffice rejects its contents")


def run_all(jobs: Sequence[Job]) -> None:
    waiting = {job.marker: job for job in jobs if not job.marker.exists()}
    with ExitStack() as locks:
        for marker in sorted(waiting):
            locks.enter_context(cache.locked(marker))
        while remaining := [job for job in waiting.values() if not job.marker.exists()]:
            with cache.scratch() as folder:
                _convert(remaining, folder)


def executable() -> str:
    from . import programs

    return programs.find("LibreOffice", "soffice", "libreoffice")


def _convert(jobs: Sequence[Job], folder: Path) -> None:
    from . import programs

    places = [folder / str(number) for number in range(len(jobs))]
    (folder / "jobs").write_text("".join(map(_stage, jobs, places)), encoding="ascii")
    _write_font_aliases(folder / "fontconfig")
    command = [
        executable(),
        f"-env:UserInstallation={_write_profile(folder / 'profile').as_uri()}",
        *("--headless", "--norestore", "--nolockcheck", "--nodefault"),
        "macro:///Standard.Jobs.Main",
    ]
    variables = {"MKA_JOBS": (folder / "jobs").as_uri(), "LC_ALL": "C.UTF-8"}
    fault = "LibreOffice ended without converting it"
    try:
        with programs.started("LibreOffice", command, folder, variables) as office:
            office.wait(limits.OFFICE_SECONDS, progress=lambda: list(map(_outcome, places)))
    except RendererError as error:
        fault = str(error)
    failures = [_collect(job, place, fault) for job, place in zip(jobs, places, strict=True)]
    # The jobs after one that hung were not reached, and are tried again.
    for job, failure in [pair for pair in zip(jobs, failures, strict=True) if pair[1]][:1]:
        if not isinstance(
            blamed := health.blame(job.source, RendererError(failure)), BeyondRenderer
        ):
            raise blamed
        # Kept, or each look at this file would wait minutes for the same failure.
        (folder / "beyond").write_text(f"{_BEYOND}{failure}", errors="replace")
        cache.publish(folder / "beyond", job.marker)


def _stage(job: Job, place: Path) -> str:
    """Copy the file under its own name, which a footer may print, and return its line of work."""
    copy = place / "source" / job.source.name.encode(errors="replace").decode()
    copy.parent.mkdir(parents=True)
    job.copy(job.source, copy)
    return "\t".join([place.as_uri(), copy.as_uri(), job.import_filter, *job.steps]) + "\n"


def _outcome(place: Path) -> str:
    report = place / "outcome"
    return " ".join(report.read_text(errors="replace").split()) if report.exists() else ""


def _collect(job: Job, place: Path, fault: str) -> str | None:
    """Keep what a job made, or return what went wrong."""
    outcome = _outcome(place)
    if not outcome:
        return f"{job.source.name}: {fault}"
    if outcome != "done" and (job.validated or not outcome.startswith("refused")):
        return f"{job.source.name}: LibreOffice could not convert this valid file ({outcome})"
    for output in place.glob("*.*"):
        cache.publish(output, job.marker.with_name(output.name))
    (place / "outcome").write_text(outcome)
    cache.publish(place / "outcome", job.marker)
    return None


def _write_font_aliases(folder: Path) -> None:
    aliases = "".join(
        f'<alias binding="same"><family>{name}</family><accept><family>Carlito</family></accept>'
        "</alias>"
        for name in _NEAREST_TO_CARLITO
    )
    folder.mkdir()
    (folder / "fonts.conf").write_text(f"<fontconfig>{aliases}</fontconfig>")


def _write_profile(profile: Path) -> Path:
    settings = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for (path, name), value in _SETTINGS.items()
    )
    macro = escape(Path(__file__).with_suffix(".bas").read_text(), quote=False)
    files = {
        "registrymodifications.xcu": (
            f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{settings}</oor:items>'
        ),
        "basic/script.xlc": (
            f'<library:libraries {_LIBRARY}><library:library library:name="Standard" '
            'library:link="false"/></library:libraries>'
        ),
        "basic/Standard/script.xlb": (
            f'<library:library {_LIBRARY} library:name="Standard">'
            '<library:element library:name="Jobs"/></library:library>'
        ),
        "basic/Standard/Jobs.xba": (
            '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Jobs" '
            f'script:language="StarBasic">{macro}</script:module>'
        ),
    }
    (profile / "user/basic/Standard").mkdir(parents=True)
    for name, xml in files.items():
        (profile / "user" / name).write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}')
    return profile
