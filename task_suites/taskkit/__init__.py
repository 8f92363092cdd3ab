"""Lets a build.py in this suite import `pytest_mka.taskkit` as `taskkit`."""

import pytest_mka.taskkit

__path__ = [*__path__, *pytest_mka.taskkit.__path__]
