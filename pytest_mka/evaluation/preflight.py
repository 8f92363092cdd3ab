"""Find what would make a run fail, before anything is paid for."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from pytest_mka.models.prices import has_price
from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.finding import Finding, Level
from pytest_mka.sandbox.base import SandboxError, SandboxFolders, SandboxKind
from pytest_mka.sandbox.container.engine import ENGINES
from pytest_mka.sandbox.inventory import (
    BROWSERS,
    FONTS,
    POPPLER,
    WORKBENCH,
    Inventory,
    take_inventory,
)

_APT = "sudo apt-get install"
_OFFICE = f"{_APT} libreoffice-calc libreoffice-writer libreoffice-impress libreoffice-math"
_FONTS = f"{_APT} fontconfig fonts-crosextra-carlito fonts-crosextra-caladea fonts-liberation"
_HINTS = {
    "LibreOffice": f"Run `{_OFFICE}`",
    "fonts": f"Run `{_FONTS}`",
    "OCR": f"Run `{_APT} tesseract-ocr`",
    "poppler": f"Run `{_APT} poppler-utils`",
    "workbench": "Run `pip install '.[workbench]'`",
    "browser": f"Run `{_APT} chromium`; on Ubuntu, install Google Chrome's .deb",
}
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def check_model(role: str, spec: ModelSpec, *, has_budget: bool) -> Iterator[Finding]:
    subject = f"{role} {spec.name}"
    key, variables = spec.api_key(), spec.key_variables
    if variables and not key:
        other = ", or choose another with --mka-grader" if role == "grader" else ""
        yield Finding("missing", subject, f"no key. Run `export {variables[0]}=...`{other}.")
    elif key and not (key.isascii() and key.isprintable() and " " not in key):
        yield Finding("missing", subject, f"{variables[0]} holds more than a key. Set it again.")
    else:
        has = "a key is set" if key else "no key is needed"
        yield Finding("ok", subject, f"{spec.id} at {spec.endpoint}; {has}")
    if has_budget and not has_price(spec):
        hint = "Give it input_price and output_price in mka_models"
        yield Finding("missing", subject, f"--mka-budget needs a price, and it has none. {hint}.")


def check_sandbox(kind: SandboxKind, *, is_paid: bool, needs_browser: bool) -> Iterator[Finding]:
    """Without LibreOffice, free work may still try: at worst a check ends in an error."""
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            kind.open(SandboxFolders(Path(folder))) as sandbox,
        ):
            inventory = take_inventory(sandbox)
    except SandboxError as error:
        said = f"{error}. {_bubblewrap_hint()}" if kind.name == "bubblewrap" else str(error)
        yield Finding("missing", "sandbox", said)
        return
    if kind.isolated:
        yield Finding("ok", "sandbox", kind.name)
    else:
        danger = "commands run as you, and can reach your files, the rubrics and the network"
        yield Finding("warning", "sandbox", f"none: {danger}")
    if kind.name in ("bubblewrap", "none") and not shutil.which("soffice"):
        inventory = replace(inventory, office=None)
    # What is installed on the host makes no difference to a container.
    rebuild = f"Run `mka image --engine={kind.name}`"
    hints = dict.fromkeys(_HINTS, rebuild) if kind.name in ENGINES else _HINTS
    for finding in _contents(inventory, is_paid=is_paid, needs_browser=needs_browser):
        hint = "" if finding.level == "ok" else f". {hints[finding.subject]}."
        yield replace(finding, detail=finding.detail + hint)


def _contents(inventory: Inventory, *, is_paid: bool, needs_browser: bool) -> Iterator[Finding]:
    yield _office(inventory, "missing" if is_paid else "warning")
    yield _all_of("fonts", FONTS, inventory.fonts)
    yield _all_of("OCR", ["tesseract"], inventory.programs)
    yield _all_of("poppler", POPPLER, inventory.programs)
    yield _all_of("workbench", WORKBENCH, inventory.libraries)
    if browsers := [name for name in BROWSERS if name in inventory.programs]:
        yield Finding("ok", "browser", browsers[0])
    else:
        level: Level = "missing" if needs_browser else "warning"
        yield Finding(level, "browser", "none, so HTML cannot be viewed")


def _bubblewrap_hint() -> str:
    if sys.platform != "linux":
        return "It needs Linux. Use --mka-sandbox=docker or --mka-sandbox=podman."
    if not shutil.which("bwrap"):
        return f"Run `{_APT} bubblewrap`."
    if _APPARMOR.exists() and _APPARMOR.read_text().strip() == "1":
        return (
            "Ubuntu blocks the user namespaces that it needs. Allow them with "
            "`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`."
        )
    return (
        "It needs user namespaces: run `sudo sysctl -w user.max_user_namespaces=15000`, "
        "or start the container with --privileged."
    )


def _office(inventory: Inventory, level: Level) -> Finding:
    if not inventory.office:
        return Finding(level, "LibreOffice", "soffice is missing or broken")
    if inventory.office_lacks:
        return Finding(level, "LibreOffice", f"it lacks {', '.join(inventory.office_lacks)}")
    return Finding("ok", "LibreOffice", inventory.office)


def _all_of(subject: str, wanted: Iterable[str], present: Iterable[str]) -> Finding:
    if lacking := [name for name in wanted if name not in present]:
        return Finding("warning", subject, f"no {', '.join(lacking)}")
    return Finding("ok", subject, ", ".join(wanted))
