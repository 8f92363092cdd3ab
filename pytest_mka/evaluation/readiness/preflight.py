"""Find what would make a run fail, before anything is paid for."""

import os
import re
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from pytest_mka.common.errors import SetupError
from pytest_mka.common.text import printable
from pytest_mka.evaluation.planning.plan import Plan
from pytest_mka.evaluation.readiness.fixes import with_fix
from pytest_mka.evaluation.readiness.model_checks import Probe, check_model, probe, probe_once
from pytest_mka.evaluation.run import Run
from pytest_mka.records.finding import Finding, Level
from pytest_mka.sandbox.base import SandboxError
from pytest_mka.sandbox.inventory import (
    BROWSERS,
    FONTS,
    FORMATS,
    POPPLER,
    SCRIPTS,
    WORKBENCH,
    Inventory,
    InventoryCache,
)
from pytest_mka.sandbox.trial_render import DOCUMENT, WEB_PAGE, render_faults

_CURRENT_OFFICE = (25, 2)
_OLD_OFFICE_FAULTS = (
    "Releases before 25.2 may leave out colour emoji, misplace text boxes that do not wrap, and "
    "give rows of wrapped text the wrong height"
)
_SOUND: dict[object, Inventory] = {}
_CHECKING = threading.Lock()

SandboxCheck = Callable[[InventoryCache, bool, bool], Iterable[Finding]]


def check_plan(run: Run, plan: Plan, sandbox_check: SandboxCheck) -> Iterator[Finding]:
    """Only what the plan needs is checked, so a rerun from the store needs no key."""
    probing = None if run.config.run.dry_run else probe if plan.pays_agent else probe_once
    # Each half takes seconds, one to import an SDK and the other to start LibreOffice.
    with ThreadPoolExecutor(1) as thread:
        machine = thread.submit(lambda: list(_check_machine(run, plan, sandbox_check)))
        if plan.runs_agent:
            yield from check_agent(run, probing)
        if plan.to_grade:
            yield from check_grader(run, probing)
        yield from machine.result()


def _check_machine(run: Run, plan: Plan, sandbox_check: SandboxCheck) -> Iterator[Finding]:
    is_judging = any(plan.to_judge.values()) or plan.has_own_tests
    if is_judging or (plan.runs_agent and run.traits.sandboxed):
        needs_browser = any({".html", ".htm"} >= set(c.target) > set() for c in plan.to_grade)
        is_paid = plan.pays_agent or bool(plan.to_grade)
        findings = list(sandbox_check(run.inventory, is_paid, needs_browser))
        yield from findings
        # A grader's files are rendered before it is asked, so there a fault costs nothing.
        if plan.pays_agent:
            yield from check_rendering(run.inventory, findings, needs_browser=needs_browser)


def check_agent(run: Run, probing: Probe | None) -> Iterator[Finding]:
    if client := run.clients.get("agent"):
        yield from check_model(
            "agent", client, probing, has_budget=run.config.run.budget is not None
        )
    yield from run.agent.preflight() if run.agent else ()


def check_grader(run: Run, probing: Probe | None) -> Iterator[Finding]:
    if client := run.clients.get("grader"):
        yield from check_model(
            "grader", client, probing, has_budget=run.config.run.budget is not None
        )


def check_rendering(
    cache: InventoryCache, found: Sequence[Finding], *, needs_browser: bool, afresh: bool = False
) -> Iterator[Finding]:
    """With the programs that `check_sandbox` has `found`."""
    present = {finding.subject for finding in found if finding.level == "ok"}
    trials: list[tuple[str, str, str, Level]] = [
        ("LibreOffice", "a document", DOCUMENT, "missing"),
        ("browser", "a web page", WEB_PAGE, "missing" if needs_browser else "warning"),
    ]
    trials = [trial for trial in trials if trial[0] in present]
    families = [family for _, _, family, _ in trials]
    faults = render_faults(cache.kind, cache.store, families, afresh=afresh)
    for (program, what, _, level), fault in zip(trials, faults, strict=True):
        if fault and "the limit of" in fault:
            # The user chose that limit, and may have no such files.
            yield Finding("warning", program, f"it cannot render {what}: {fault}. Raise the limit.")
        elif fault:
            finding = Finding(level, program, f"it cannot render {what}: {fault}")
            yield with_fix(finding, cache.kind.name)
        else:
            yield Finding("ok", program, f"it renders {what}")


def check_fidelity(cache: InventoryCache) -> Iterator[Finding]:
    """What only some files need, and so stops no run."""
    return (with_fix(finding, cache.kind.name) for finding in _fidelity(cache.get()))


def _fidelity(inventory: Inventory) -> Iterator[Finding]:
    loss = "DXF drawings, shapefiles, GeoPackages, audio and video cannot be graded"
    yield _all_of("formats", FORMATS, inventory.libraries, loss)
    yield _all_of("more fonts", SCRIPTS, inventory.scripts, "pictures show such text as boxes")
    release = tuple(map(int, re.findall(r"\d+", inventory.office or "")))
    if release and release < _CURRENT_OFFICE:
        yield Finding("warning", "pictures", f"{inventory.office} is old. {_OLD_OFFICE_FAULTS}")


def refuse(missing: Iterable[object]) -> None:
    if listing := "".join(f"\n  {printable(str(problem))}" for problem in missing):
        raise SetupError(f"pytest-mka cannot start, and has spent nothing:{listing}")


def check_sandbox_once(cache: InventoryCache, is_paid: bool, needs_browser: bool) -> list[Finding]:
    """For a process that grades thousands of submissions. One that failed is checked again."""
    key = (type(cache.kind), cache.kind.name, os.environ.get("PATH"), is_paid, needs_browser)
    with _CHECKING:
        if key in _SOUND:
            cache.assume(_SOUND[key])
        findings = list(check_sandbox(cache, is_paid, needs_browser))
        if all(finding.level != "missing" for finding in findings):
            _SOUND[key] = cache.get()
    return findings


def check_sandbox(cache: InventoryCache, is_paid: bool, needs_browser: bool) -> Iterator[Finding]:
    """Without LibreOffice, free work may still try: at worst a check ends in an error."""
    kind = cache.kind
    try:
        inventory = cache.get()
    except SandboxError as error:
        failure = Finding("missing", "sandbox", str(error))
        # An engine's errors give their own fixes.
        yield with_fix(failure, kind.name) if kind.name == "bubblewrap" else failure
        return
    if kind.isolated:
        yield Finding("ok", "sandbox", kind.name)
    else:
        danger = "commands run as you, and can reach your files, the rubrics and the network"
        yield Finding("warning", "sandbox", f"none: {danger}")
    if kind.name in ("bubblewrap", "none") and not shutil.which("soffice"):
        inventory = replace(inventory, office=None)
    yield from check_contents(inventory, kind.name, is_paid=is_paid, needs_browser=needs_browser)


def check_contents(
    inventory: Inventory, kind: str, *, is_paid: bool, needs_browser: bool
) -> Iterator[Finding]:
    findings = [
        _office(inventory, "missing" if is_paid else "warning"),
        _all_of("fonts", FONTS, inventory.fonts, "lines and pages may break in the wrong places"),
        _all_of("OCR", ["tesseract"], inventory.programs, "the text of scans cannot be read"),
        _browser(inventory, "missing" if needs_browser else "warning"),
    ]
    # Only models run these, so checks alone do not miss them.
    if is_paid:
        findings += [
            _all_of("poppler", POPPLER, inventory.programs, "agents have fewer tools for PDFs"),
            _all_of("workbench", WORKBENCH, inventory.libraries, "agents have fewer libraries"),
        ]
    return (with_fix(finding, kind) for finding in findings)


def _browser(inventory: Inventory, level: Level) -> Finding:
    if browsers := [name for name in BROWSERS if name in inventory.programs]:
        return Finding("ok", "browser", browsers[0])
    return Finding(level, "browser", "none is installed, so HTML cannot be viewed")


def _office(inventory: Inventory, level: Level) -> Finding:
    if not inventory.office:
        return Finding(level, "LibreOffice", "soffice is missing or broken")
    if inventory.office_lacks:
        return Finding(level, "LibreOffice", f"it lacks {', '.join(inventory.office_lacks)}")
    return Finding("ok", "LibreOffice", inventory.office)


def _all_of(subject: str, wanted: Iterable[str], present: Iterable[str], loss: str) -> Finding:
    if lacking := [name for name in wanted if name not in present]:
        return Finding("warning", subject, f"the sandbox lacks {', '.join(lacking)}, so {loss}")
    return Finding("ok", subject, ", ".join(wanted))
