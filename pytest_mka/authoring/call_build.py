"""A program that calls one `build(seed, folder)`: call_build.py BUILD_PY SEED FOLDER ABOVE..."""

import sys
import traceback
from importlib import import_module
from pathlib import Path


def main(program: Path, seed: int, folder: Path, above: list[str]) -> None:
    # The folders above come last, so that a stray random.py in one of them shadows nothing.
    sys.path[:] = [str(program.parent), *sys.path, *above]
    try:
        build = getattr(import_module(program.stem), "build", None)
        if not callable(build):
            sys.exit("It has no function `build`. Add `def build(seed, folder)`.")
        build(seed, folder)
    except Exception as error:
        frames = error.__traceback__
        traceback.print_exception(type(error), error, frames and frames.tb_next)
        sys.exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
