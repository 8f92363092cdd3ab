"""What a sandbox shows of the host: its programs and the Python environment, and nothing else."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# Never a whole prefix: /usr/src often holds the project, and a project may be its own venv.
_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include")
_SETTINGS = (
    "/etc/alternatives",
    "/etc/chromium",
    "/etc/chromium.d",
    "/etc/fonts",
    "/etc/ImageMagick-*",
    "/etc/ld.so.*",
    "/etc/libreoffice",
    "/etc/matplotlibrc",
    "/etc/mime.types",
    "/etc/os-release",
    "/etc/python3*",
    "/var/cache/fontconfig",
    "/var/lib/ghostscript",
    "/var/lib/libreoffice",
)
_PROGRAMS_UNDER_OPT = ("soffice", "chromium", "google-chrome")
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


@dataclass(frozen=True)
class HostView:
    shown: tuple[Path, ...]
    links: tuple[tuple[Path, str], ...]
    masked: tuple[Path, ...]
    """Private folders that lie within shown ones."""
    path: tuple[str, ...]


def view_host(private: Iterable[Path]) -> HostView:
    extras = [
        program
        for name in _PROGRAMS_UNDER_OPT
        if (found := shutil.which(name)) and (program := Path(found).resolve()).parts[1] == "opt"
    ]
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, sys.base_exec_prefix}
    wanted = {
        *(Path(prefix, name) for prefix in prefixes for name in _PROGRAM_FOLDERS),
        *(path for pattern in _SETTINGS for path in Path("/").glob(pattern[1:])),
        *(Path(*program.parts[:3]) for program in extras),
        *site_folders(),
        *_interpreter_links(),
        Path(sys.prefix, "pyvenv.cfg"),
    }
    existing = {path for path in wanted if path.exists()}
    outermost = sorted(path for path in existing if existing.isdisjoint(path.parents))
    links = {path: os.readlink(path) for path in outermost if _leads_into(path, outermost)}  # noqa: PTH115
    shown = [path for path in outermost if path not in links]
    return HostView(
        shown=tuple(shown),
        links=tuple(links.items()),
        masked=_masks(private, shown, needed=existing),
        path=(str(Path(sys.executable).parent), *(str(p.parent) for p in extras), *SYSTEM_PATH),
    )


def site_folders() -> list[Path]:
    """Installed packages. An editable install's source is on sys.path too, but is not these."""
    return [path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")]


def python_path() -> dict[str, str]:
    """For packages such as those of `pip install --user`, which a new HOME would hide."""
    elsewhere = [str(path) for path in site_folders() if not path.is_relative_to(sys.prefix)]
    return {"PYTHONPATH": os.pathsep.join(elsewhere)} if elsewhere else {}


def _interpreter_links() -> Iterable[Path]:
    """A venv may reach its Python through links elsewhere, such as ~/.local/bin/python3."""
    path = Path(sys.executable)
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        yield path


def _leads_into(path: Path, folders: Iterable[Path]) -> bool:
    return path.is_symlink() and any(path.resolve().is_relative_to(other) for other in folders)


def _masks(private: Iterable[Path], shown: list[Path], needed: set[Path]) -> tuple[Path, ...]:
    """Mask each private folder's widest ancestor that holds nothing needed: its siblings, such
    as tasks that were not selected, are likely private too."""
    real = {folder.resolve(): folder for folder in shown}
    keep = {place for path in needed for place in (path.resolve(), *path.resolve().parents)}
    masks = set()
    for path in (path.resolve() for path in private if path.exists()):
        widest = next((p for p in (*reversed(path.parents), path) if p not in keep), None)
        for source, target in real.items():
            if widest and widest.is_relative_to(source):
                masks.add(target / widest.relative_to(source))
    return tuple(sorted(masks))
