"""Docker or Podman, as a command, and the image that it runs."""

import hashlib
import shutil
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pytest_mka.common import text
from pytest_mka.sandbox.base import SandboxError
from pytest_mka.sandbox.command_client import ANSWER_SECONDS

ENGINES = ("docker", "podman")
CONTAINERFILE = Path(__file__).with_name("Containerfile")

# With `localhost`, no engine takes it for a name in a public registry.
_REPOSITORY = "localhost/pytest-mka"
_IF_STOPPED = {
    "docker": "Start Docker, and check that `docker info` works without sudo.",
    "podman": "Check that `podman info` works; on macOS, run `podman machine start`.",
}


def image_name() -> str:
    """Tagged by its recipe, so that each version of this package finds its own image."""
    return f"{_REPOSITORY}:{hashlib.sha256(CONTAINERFILE.read_bytes()).hexdigest()[:12]}"


def installed_engine() -> str:
    """With neither, the first, whose error then says what to install."""
    return next(filter(shutil.which, ENGINES), ENGINES[0])


@dataclass(frozen=True)
class Engine:
    name: str

    @property
    def program(self) -> str:
        if found := shutil.which(self.name):
            return found
        raise SandboxError(
            f"{self.name} is not installed. Install Docker or Podman, then run `mka image`."
        )

    def require_image(self) -> None:
        images = self._images()
        if image_name() not in images:
            state = "out of date" if images else "not built yet"
            raise SandboxError(
                f"the {self.name} image is {state}. Run `mka image --engine={self.name}`."
            )

    def build(self, *, base: str | None = None, network: str | None = None) -> None:
        """The engine's own account of its progress goes to the terminal."""
        self._images()
        options = [f"--build-arg=BASE={base}"] * bool(base)
        options += [f"--network={network}"] * bool(network)
        with tempfile.TemporaryDirectory() as context:
            recipe = shutil.copy(CONTAINERFILE, context)
            argv = ["build", f"--tag={image_name()}", f"--file={recipe}", *options, context]
            status = subprocess.run([self.program, *argv], stdin=subprocess.DEVNULL).returncode
        if status:
            raise SandboxError(
                f"{self.name} could not build the image, for the reason above. "
                "The build needs the network and 3 GB of disk."
            )

    def ask(self, *arguments: str) -> str:
        try:
            done = subprocess.run(
                [self.program, *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=ANSWER_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise self.fault(f"no answer in {text.duration(ANSWER_SECONDS)}") from None
        except OSError as error:
            raise self.fault(str(error)) from None
        if done.returncode:
            raise self.fault(done.stderr)
        return done.stdout

    def remove(self, container: str) -> None:
        with suppress(SandboxError):
            self.ask("rm", "--force", container)

    def fault(self, said: str) -> SandboxError:
        reason = text.one_line(said.strip()[-400:], 400).rstrip(".") or "it gave no reason"
        return SandboxError(f"{self.name} failed: {reason}. {_IF_STOPPED[self.name]}")

    def _images(self) -> list[str]:
        names = self.ask("images", "--format={{.Repository}}:{{.Tag}}").split()
        return [name for name in names if name.startswith(f"{_REPOSITORY}:")]
