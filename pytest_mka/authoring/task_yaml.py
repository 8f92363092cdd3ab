"""Write a task.yaml that is easy to read, and gives back each text exactly."""

from collections.abc import Mapping
from typing import Any

import yaml


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Only double quotes can escape a character, and only quotes keep outer blanks.
        if self.quotes_for_blanks(text) or not text.replace("\n", "").isprintable():
            style = '"'
        else:
            style = "|" if "\n" in text else ""
        return self.represent_scalar("tag:yaml.org,2002:str", text, style or None)

    def quotes_for_blanks(self, text: str) -> bool:
        return text != text.strip()


class _WrappingDumper(_Dumper):
    def quotes_for_blanks(self, text: str) -> bool:
        # Paragraphs are blocks even so. A prompt reads back exactly; a criterion's end is trimmed.
        return False

    def represent_inline(self, values: tuple[object, ...]) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=True)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)
_WrappingDumper.add_representer(tuple, _WrappingDumper.represent_inline)


def task_yaml(keys: Mapping[str, Any]) -> str:
    """Keys with no value are left out. `mka import` knows its own work by these very bytes."""
    given = {key: value for key, value in keys.items() if value}
    return yaml.dump(given, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)


def wrapped_yaml(keys: Mapping[str, Any]) -> str:
    """As a person would write it: long lines wrapped, tuples on one line, and no anchors."""
    return yaml.dump(keys, Dumper=_WrappingDumper, sort_keys=False, allow_unicode=True, width=96)
