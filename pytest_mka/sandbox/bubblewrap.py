"""A sandbox from Linux namespaces, made anew for each command."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from pytest_mka.errors import writing
from pytest_mka.sandbox import layout
from pytest_mka.sandbox.base import Completed, Resources, Room, SandboxError
from pytest_mka.sandbox.host_command import HostCommand
from pytest_mka.sandbox.host_view import HostView, python_path, view_host
from pytest_mka.sandbox.supervisor import Supervisor
from pytest_mka.sandbox.toolbox import DOCUMENTS

# Without --cap-drop, a sandbox that root started could undo its read-only mounts and masks.
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
)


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
    workspace = layout.WORKSPACE
    tmp = layout.TMP
    mka = layout.MKA

    def __init__(self, program: str, host: HostView, room: Room, resources: Resources) -> None:
        self.room = room
        layout.equip(room, python=sys.executable, user="1000:1000")
        self._launcher = [program, *_ISOLATION, *map(str, self._mounts(host)), "--"]
        self._supervisor = Supervisor(resources, room, own_namespace=True)
        self._environment = layout.variables(room, host.path) | python_path()

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float) -> Completed:
        layout.unlock(self.room)
        # bwrap's own environment can be read from inside, so it too gets only this one.
        start = partial(HostCommand, launcher=self._launcher, stdin=stdin, env=self._environment)
        return self._supervisor.run(start, argv, timeout)

    def _mounts(self, host: HostView) -> Iterator[object]:
        yield from ("--proc", "/proc", "--dev", "/dev", "--chdir", self.workspace)
        # These come first, since the Python environment may lie below one of them.
        yield from _binds(layout.room_mounts(self.room))
        covers = self._covers(host)
        for cover in covers:
            yield from ("--tmpfs", cover)
        for path in host.shown:
            yield from ("--ro-bind", path, path)
        for path, target in host.links:
            yield from ("--symlink", target, path)
        for path in host.masked:
            yield from ("--tmpfs", path, "--remount-ro", path)
        yield from _binds(layout.equipment_mounts(self.room, DOCUMENTS))
        # These are in memory, where the disk limit would not see what is written.
        for folder in (*covers, "/dev", "/"):
            yield from ("--remount-ro", folder)

    def _covers(self, host: HostView) -> set[PurePosixPath]:
        """If Python lies below a writable folder, the way to it must not be writable too."""
        return {
            writable / path.relative_to(writable).parts[0]
            for path in (*host.shown, *(link for link, _ in host.links))
            for writable in (self.workspace, self.tmp, layout.HOME)
            if path.parent.parent.is_relative_to(writable)
        }


def _binds(mounts: Iterable[layout.Mount]) -> Iterator[object]:
    for source, target, writable in mounts:
        yield from ("--bind" if writable else "--ro-bind", source, target)
