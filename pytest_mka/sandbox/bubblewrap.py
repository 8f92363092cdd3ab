"""A sandbox from Linux namespaces, made anew for each command."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pytest_mka.errors import writing
from pytest_mka.sandbox.base import Completed, Resources, Room, SandboxError
from pytest_mka.sandbox.host_view import HostView, view_host
from pytest_mka.sandbox.supervisor import Supervisor
from pytest_mka.sandbox.toolbox import DOCUMENTS, environment, write_mka

_OURS = PurePosixPath("/run/mka")
_HOME = PurePosixPath("/home/sandbox")

# Without --cap-drop, a sandbox that root started could undo its read-only mounts and masks.
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
)
_ETC = {
    "passwd": f"sandbox:x:1000:1000::{_HOME}:/bin/bash\n",
    "group": "sandbox:x:1000:\n",
    "hosts": "127.0.0.1 localhost sandbox\n",
}


@dataclass
class Bubblewrap:
    resources: Resources
    private: Sequence[Path] = ()
    """Folders that must stay hidden, even if they lie among the programs."""
    name: str = "bubblewrap"
    isolated: bool = True

    @contextmanager
    def open(self, room: Room) -> Iterator["_Bubble"]:
        program = shutil.which("bwrap")
        if program is None:
            raise SandboxError("bubblewrap (bwrap) is not installed")
        room.furnish()
        with writing(room.folder):
            bubble = _Bubble(program, view_host(self.private), room, self.resources)
        yield bubble


class _Bubble:
    workspace = PurePosixPath("/workspace")
    tmp = PurePosixPath("/tmp")
    mka = str(_OURS / "bin/mka")

    def __init__(self, program: str, host: HostView, room: Room, resources: Resources) -> None:
        self.room = room
        write_mka(room.folder / "bin", _OURS / "documents")
        for name in ("etc", "shm"):
            (room.folder / name).mkdir(exist_ok=True)
        for name, content in _ETC.items():
            (room.folder / "etc" / name).write_text(content)
        self._launcher = [program, *_ISOLATION, *map(str, self._mounts(host)), "--"]
        self._supervisor = Supervisor(resources, room, own_namespace=True)
        self._environment = {"MKA_SANDBOXED": "1"} | environment(
            path=[*([str(_OURS / "bin")] if room.offers_mka else []), *host.path],
            home=_HOME,
            tmp=self.tmp,
            cache=_OURS / "cache",
            fault_log=_OURS / "faults.log",
        )

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float) -> Completed:
        # A command can lock its own folders, and bwrap could then not enter them.
        for folder in (self.room.workspace, self.room.tmp, self.room.home):
            folder.chmod(0o755)
        # bwrap's own environment can be read from inside, so it too gets only this one.
        return self._supervisor.run(
            self._launcher, argv, stdin=stdin, timeout=timeout, env=self._environment
        )

    def _mounts(self, host: HostView) -> Iterator[object]:
        room = self.room
        yield from ("--proc", "/proc", "--dev", "/dev", "--bind", room.folder / "shm", "/dev/shm")
        # These come first, since the Python environment may lie below one of them.
        yield from ("--bind", room.workspace, self.workspace, "--chdir", self.workspace)
        yield from ("--bind", room.tmp, self.tmp, "--bind", room.home, _HOME)
        for name in room.read_only:
            yield from ("--ro-bind", room.workspace / name, self.workspace / name)
        covers = self._covers(host)
        for cover in covers:
            yield from ("--tmpfs", cover)
        for path in host.shown:
            yield from ("--ro-bind", path, path)
        for path, target in host.links:
            yield from ("--symlink", target, path)
        for path in host.masked:
            yield from ("--tmpfs", path, "--remount-ro", path)
        for name in _ETC:
            yield from ("--ro-bind", room.folder / "etc" / name, f"/etc/{name}")
        yield from ("--ro-bind", room.folder / "bin", _OURS / "bin")
        yield from ("--ro-bind", DOCUMENTS, _OURS / "documents")
        yield from ("--bind", room.conversions, _OURS / "cache")
        yield from ("--bind", room.fault_log, _OURS / "faults.log")
        # These are in memory, where the disk limit would not see what is written.
        for folder in (*covers, "/dev", "/"):
            yield from ("--remount-ro", folder)

    def _covers(self, host: HostView) -> set[PurePosixPath]:
        """If Python lies below a writable folder, the way to it must not be writable too."""
        return {
            writable / path.relative_to(writable).parts[0]
            for path in (*host.shown, *(link for link, _ in host.links))
            for writable in (self.workspace, self.tmp, _HOME)
            if path.parent.parent.is_relative_to(writable)
        }
