"""Build a task from a seed: `python task_suites/taskkit TASK [--seed N] [--out DIR]`."""

import argparse
import sys
from pathlib import Path


def main() -> None:
    # Python put this package's own folder on the path; builders import from the one above.
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from taskkit.building import BuildError, build_task

    parser = argparse.ArgumentParser(prog="python task_suites/taskkit")
    parser.add_argument("task", type=Path, help="a task's folder, holding build.py")
    parser.add_argument("--seed", type=int, default=1, help="default: 1, the committed variant")
    parser.add_argument("--out", type=Path, help="a new or empty folder; default: the task's own")
    arguments = parser.parse_args()
    folder = arguments.out or arguments.task
    try:
        build_task(arguments.task, arguments.seed, folder)
    except BuildError as error:
        parser.error(str(error))
    print(f"Built seed {arguments.seed} in {folder}")


if __name__ == "__main__":
    main()
