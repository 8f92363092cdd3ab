"""Find what would make a run fail, before anything is paid for."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pytest_mka.models.prices import has_price
from pytest_mka.models.spec import ModelSpec
from pytest_mka.sandbox.base import Room, SandboxError, SandboxKind
from pytest_mka.sandbox.inventory import (
    BROWSERS,
    FONTS,
    POPPLER,
    WORKBENCH,
    Inventory,
    take_inventory,
)

Level = Literal["ok", "warning", "missing"]

_APT = "sudo apt-get install"
_OFFICE = f"{_APT} libreoffice-calc libreoffice-writer libreoffice-impress libreoffice-math"
_FONTS = f"{_APT} fontconfig fonts-crosextra-carlito fonts-crosextra-caladea fonts-liberation"
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


@dataclass(frozen=True)
class Finding:
    level: Level
    subject: str
    detail: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"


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
        cure = "Give it input_price and output_price in mka_models"
        yield Finding("missing", subject, f"--mka-budget needs a price, and it has none. {cure}.")


def check_sandbox(kind: SandboxKind, *, is_paid: bool, needs_browser: bool) -> Iterator[Finding]:
    """Without LibreOffice, free work may still try: at worst a check ends in an error."""
    try:
        with tempfile.TemporaryDirectory() as folder, kind.open(Room(Path(folder))) as sandbox:
            inventory = take_inventory(sandbox)
    except SandboxError as error:
        yield Finding("missing", "sandbox", f"{error}. {_sandbox_cure()}")
        return
    if kind.isolated:
        yield Finding("ok", "sandbox", kind.name)
    else:
        danger = "commands run as you, and can reach your files, the rubrics and the network"
        yield Finding("warning", "sandbox", f"none: {danger}")
    yield _office(inventory, "missing" if is_paid else "warning")
    yield _all_of("fonts", FONTS, inventory.fonts, _FONTS)
    yield _all_of("OCR", ["tesseract"], inventory.programs, f"{_APT} tesseract-ocr")
    yield _all_of("poppler", POPPLER, inventory.programs, f"{_APT} poppler-utils")
    yield _all_of("workbench", WORKBENCH, inventory.libraries, "pip install '.[workbench]'")
    if browsers := [name for name in BROWSERS if name in inventory.programs]:
        yield Finding("ok", "browser", browsers[0])
    else:
        cure = f"Run `{_APT} chromium`; on Ubuntu, install Google Chrome's .deb"
        level: Level = "missing" if needs_browser else "warning"
        yield Finding(level, "browser", f"none, so HTML cannot be viewed. {cure}.")


def _sandbox_cure() -> str:
    if sys.platform != "linux":
        return "It needs Linux. To run without isolation, pass --mka-sandbox=none."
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
    if not (shutil.which("soffice") and inventory.office):
        return Finding(level, "LibreOffice", f"soffice is missing or broken. Run `{_OFFICE}`.")
    if inventory.office_lacks:
        lacks = ", ".join(inventory.office_lacks)
        return Finding(level, "LibreOffice", f"it lacks {lacks}. Run `{_OFFICE}`.")
    return Finding("ok", "LibreOffice", inventory.office)


def _all_of(subject: str, wanted: Iterable[str], present: Iterable[str], cure: str) -> Finding:
    if lacking := [name for name in wanted if name not in present]:
        return Finding("warning", subject, f"no {', '.join(lacking)}. Run `{cure}`.")
    return Finding("ok", subject, ", ".join(wanted))
