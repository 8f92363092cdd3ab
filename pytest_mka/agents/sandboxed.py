"""Any program as the agent, in the sandbox, with the proxy as its only way out."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path, PurePath

from pytest_mka.agents.agent_dir import AgentDir
from pytest_mka.agents.base import Agent, Traits
from pytest_mka.agents.last_output import last_output
from pytest_mka.agents.program import Program
from pytest_mka.agents.proxy.gateway import Endpoint, Gateway
from pytest_mka.agents.proxy.progress import Progress
from pytest_mka.agents.workplace import agents_sandbox, as_left, run_name
from pytest_mka.common import limits
from pytest_mka.common.cancellation import unresumable
from pytest_mka.common.errors import MkaError, writing
from pytest_mka.loop.conversation import LoopLimits
from pytest_mka.models.spec import ModelSpec
from pytest_mka.records.finding import Finding
from pytest_mka.sandbox import installed, layout
from pytest_mka.sandbox.base import BadPath, Completed, Sandbox, SandboxKind, locate
from pytest_mka.sandbox.host_view import SYSTEM_PATH
from pytest_mka.sandbox.scratch import scratch_folder
from pytest_mka.store.attempt import AttemptFolder, Work
from pytest_mka.store.files import write_atomically
from pytest_mka.store.keys import Identity
from pytest_mka.store.transcript import Transcript
from pytest_mka.tasks.task import Task

_WITH_PATH = ("bash", "-c", 'PATH=$1$PATH; shift; exec env "$@"', "bash")


@dataclass
class SandboxedAgent(Agent):
    program: Program
    gateway: Gateway | None
    agent_dir: AgentDir | None
    sandboxes: SandboxKind
    loop_limits: LoopLimits

    def __post_init__(self) -> None:
        # Without isolation it has the network, and could spend what we do not see.
        self.traits = Traits(
            paid=bool(self.gateway) or not self.sandboxes.isolated, resumable=False
        )

    @cached_property
    def identity(self) -> Identity:
        return {
            **self.program.identity,
            **(self.gateway.identity if self.gateway else {}),
            "agent_dir": self.agent_dir.contents if self.agent_dir else {},
            "limits": asdict(self.loop_limits) | asdict(self.sandboxes.resources),
            "isolated": self.sandboxes.isolated,
        }

    @property
    def run_name(self) -> str:
        name: str = self.identity["name"]
        if not self.gateway:
            return name
        return run_name(self.gateway.spec, harness=name, vision=True, web=self.gateway.web)

    @property
    def model(self) -> ModelSpec | None:
        return self.gateway.spec if self.gateway else None

    def preflight(self) -> Iterator[Finding]:
        if self.gateway:
            yield from self.gateway.preflight()
        if self.agent_dir:
            yield from self.agent_dir.preflight(self.model)

    def run(self, task: Task, folder: AttemptFolder) -> Work:
        if self.agent_dir:
            self.agent_dir.require_unchanged()
        folder.start_over()
        transcript, progress = folder.transcript(), Progress(self.loop_limits)
        with unresumable(), ExitStack() as room:
            with ExitStack() as proxy:
                endpoint, socket = self._serve(room, proxy, transcript, progress)
                sandbox = room.enter_context(
                    agents_sandbox(
                        self.sandboxes,
                        task,
                        folder,
                        transcript,
                        agent=self.agent_dir.path if self.agent_dir else None,
                        programs=self._needs,
                        proxy=socket,
                    )
                )
                done = self._execute(task, sandbox, endpoint, progress)
                spent = progress.seconds
            write_atomically(folder.program_log, _log(done))
            ending = self._ending(done, progress, folder)
            last_said, files = as_left(sandbox, transcript)
            answers = _written_answer(sandbox), self.program.answer(_end_of(done.stdout)), last_said
        answer = next(each for each in answers if each is not None)
        spend = transcript.spend.model_copy(update={"seconds": round(spent, 3)})
        return Work(answer.encode(errors="replace").decode(), files, ending, spend)

    def _serve(
        self, room: ExitStack, proxy: ExitStack, transcript: Transcript, progress: Progress
    ) -> tuple[Endpoint | None, Path | None]:
        """Start the proxy. Returns its address inside, and the socket that this leads to."""
        if not self.gateway:
            return None, None
        if not self.sandboxes.isolated:
            return proxy.enter_context(self.gateway.on_loopback(transcript, progress)), None
        socket = Path(room.enter_context(scratch_folder(self.sandboxes.name)), "socket")
        proxy.enter_context(self.gateway.on_socket(socket, transcript, progress))
        return self.gateway.endpoint(f"http://127.0.0.1:{layout.PROXY_PORT}"), socket

    def _execute(
        self, task: Task, sandbox: Sandbox, endpoint: Endpoint | None, progress: Progress
    ) -> Completed:
        inside: PurePath | None = None
        variables = {"MKA_TASK": task.id, **(endpoint.variables if endpoint else {})}
        if self.agent_dir:
            inside = layout.AGENT if self.sandboxes.isolated else self.agent_dir.path
            variables["MKA_AGENT_DIR"] = str(inside)
        launch = self.program.launch(task.prompt, endpoint, inside)
        files = {sandbox.room.home / name: content for name, content in launch.home.items()}
        for path, content in (files | {sandbox.room.workspace / "brief.md": task.prompt}).items():
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode())
        settings = (f"{name}={value}" for name, value in {**variables, **launch.variables}.items())
        argv = [*_WITH_PATH, self._path_prefix(inside), *settings, *launch.argv]
        progress.begin()
        return sandbox.run(
            argv, stdin=launch.stdin.encode(), timeout=math.inf, until=progress.must_end
        )

    def _ending(self, done: Completed, progress: Progress, folder: AttemptFolder) -> str:
        """Raises if the attempt must not be graded."""
        limit = progress.ending() or _sandbox_limit(done)
        if done.status and not limit and (doubt := progress.doubt()):
            when = f" {doubt}" if self.gateway else ""
            raise MkaError(
                f"the program ended with status {done.status}{when}. "
                f"{last_output(_end_of(done.stderr or done.stdout))}\n"
                f"{self.program.setup_hint}Its output is in {folder.program_log}."
            )
        progress.require_answered()
        return limit or ("crashed" if done.status else "finished")

    @cached_property
    def _needs(self) -> list[Path]:
        """What the sandbox must show of the host. Only Linux's programs can run there."""
        of_its_folder = self.agent_dir.needs if self.agent_dir else ()
        needed = {*self.program.needs, *of_its_folder, *installed.node()}
        return sorted(needed) if sys.platform == "linux" else []

    def _path_prefix(self, agent_dir: PurePath | None) -> str:
        own = [agent_dir / "node_modules/.bin"] if agent_dir else []
        folders = [*own, *(path.parent for path in self._needs if path.name == "node")]
        return "".join(f"{each}{os.pathsep}" for each in folders if str(each) not in SYSTEM_PATH)


def _sandbox_limit(done: Completed) -> str | None:
    """The sandbox says it in words, such as "8 GB of memory" or "512 processes"."""
    return done.exceeded and f"{done.exceeded.split()[-1].removesuffix('es')}-limit"


def _written_answer(sandbox: Sandbox) -> str | None:
    try:
        with locate(sandbox, "answer.md").open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - limits.ANSWER_BYTES))
            return _end_of(file.read())
    except (BadPath, IsADirectoryError):
        return None


def _end_of(output: bytes) -> str:
    """A program gives its answer, or its error, at the end of what it prints."""
    return output[-limits.ANSWER_BYTES :].decode(errors="replace")


def _log(done: Completed) -> bytes:
    end = "it was stopped" if done.status is None else f"exit status {done.status}"
    over = f"; it went over the limit of {done.exceeded}" if done.exceeded else ""
    streams = f"[stdout]\n{_end_of(done.stdout)}\n[stderr]\n{_end_of(done.stderr)}"
    return f"{streams}\n[{end}{over}]\n".encode()
