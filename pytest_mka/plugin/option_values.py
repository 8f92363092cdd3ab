"""Read an option's value, and blame the right place when it is wrong."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar, cast

import pytest

from pytest_mka.common.errors import MkaError, SettingsError
from pytest_mka.common.redaction import redact
from pytest_mka.common.text import printable
from pytest_mka.models.spec import without_secrets
from pytest_mka.plugin.options import OPTIONS, given

_Value = TypeVar("_Value")


class OptionValues:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        # Not the rootdir, which moves with the arguments when there is no ini file.
        self.project = config.inipath.parent if config.inipath else config.invocation_params.dir

    def flag(self, name: str) -> bool:
        return bool(given(self._config, name))

    def optional(self, name: str, convert: Callable[[str], _Value]) -> _Value | None:
        typed = given(self._config, name)
        typed = OPTIONS[name].default if typed is None else str(typed).strip()
        with self.blaming(name):
            if typed == "":
                raise SettingsError("it is empty. Is a variable not set?")
            return None if typed is None else convert(typed)

    def value(self, name: str, convert: Callable[[str], _Value]) -> _Value:
        return cast(_Value, self.optional(name, convert))

    def each(self, name: str, convert: Callable[[str], _Value]) -> tuple[_Value, ...]:
        with self.blaming(name):
            return tuple(map(convert, cast(list[str] | None, given(self._config, name)) or ()))

    def path(self, name: str, convert: Callable[[Path], _Value]) -> _Value | None:
        """Relative to where it was written: the current folder, or the ini file's."""
        base = self._config.invocation_params.dir if self.is_typed(name) else self.project
        return self.optional(
            name, lambda typed: convert(Path(os.path.normpath(base / Path(typed).expanduser())))
        )

    def is_typed(self, name: str) -> bool:
        return self._config.getoption(OPTIONS[name].ini) is not None

    def shaping(self) -> Iterator[str]:
        """The typed options that take part in finding stored work."""
        for option in OPTIONS.values():
            if option.shapes and self.is_typed(option.name):
                typed = self._config.getoption(option.ini)
                value = without_secrets(typed) if option.metavar == "URL" else redact(str(typed))
                yield f"--mka-{option.name}" + (f"={value}" if option.metavar else "")

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except MkaError as error:
            is_in_ini = not self.is_typed(name) and given(self._config, name) is not None
            in_ini = f"{OPTIONS[name].ini} in {self._config.inipath or 'the ini settings'}"
            where = in_ini if is_in_ini else f"--mka-{name}"
            raise pytest.UsageError(f"{where}: {printable(str(error))}") from None
