"""What a program printed before it failed, for an error message."""

from pytest_mka.common.text import printable

_LINES = 20
_CHARACTERS = 2000


def last_output(output: str) -> str:
    """Its lines are kept, as a traceback needs, and indented so that none passes for ours."""
    if not (lines := output.strip().splitlines()):
        return "It printed nothing."
    shown = output.strip()[-_CHARACTERS:].splitlines()[-_LINES:]
    heading = "It printed:" if shown == lines else "Its output ends:"
    return "\n    ".join([heading, *map(printable, shown)])
