"""Every rubric criterion is a test.

The names in `__all__` are the public API. They load on first use, since pytest imports this
package in every project.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_mka.grading.submission import Cell, Submission, SubmittedFile

__all__ = ["Cell", "Submission", "SubmittedFile"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("pytest_mka.grading.submission"), name)
