"""An agent of your own takes one hook. Try it: pytest task_suites --mka-agent=copier"""

from pytest_mka import Assignment


def pytest_mka_agent(name):
    return copier if name == "copier" else None


def copier(job: Assignment) -> str:
    """Hands the inputs back untouched. Whatever this scores, the rubric gives away."""
    files = [path for path in sorted(job.input.iterdir()) if path.is_file()]
    for path in files:
        (job.output / path.name).write_bytes(path.read_bytes())
    return f"Here are the {len(files)} files that you sent."
