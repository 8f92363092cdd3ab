"""Write a task.yaml that is easy to read, and gives back each text exactly."""

from collections.abc import Mapping
from typing import Any

import yaml


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Only double quotes can escape a character, and only quotes keep outer blanks.
        if text != text.strip() or not text.replace("\n", "").isprintable():
            style = '"'
        else:
            style = "|" if "\n" in text else ""
        return self.represent_scalar("tag:yaml.org,2002:str", text, style or None)


_Dumper.add_representer(str, _Dumper.represent_text)


def task_yaml(keys: Mapping[str, Any]) -> str:
    """Keys with no value are left out."""
    given = {key: value for key, value in keys.items() if value}
    return yaml.dump(given, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)
