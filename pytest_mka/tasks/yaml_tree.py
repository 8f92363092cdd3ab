"""YAML as a tree of text with line numbers: `1.10`, `no` and `007` stay as typed."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from pytest_mka import limits
from pytest_mka.errors import FileError, suggest
from pytest_mka.tasks.rubric import split_list
from pytest_mka.typed_files import read_text

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True)
class Node:
    file: Path
    line: int
    value: "str | list[Node] | dict[str, Node]"

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def error(self, problem: str) -> FileError:
        return FileError(self.file, problem, self.place)

    def text(self, what: str) -> str:
        if not isinstance(self.value, str):
            raise self.error(f"`{what}` must be text. Put quotes around it.")
        return self.value

    def texts(self, what: str) -> list[str]:
        """A list, or text with commas."""
        if isinstance(self.value, list):
            return [item.text(what) for item in self.value]
        return split_list(self.text(what))

    def mapping(self, what: str, keys: tuple[str, ...]) -> "dict[str, Node]":
        if not isinstance(self.value, dict):
            raise self.error(f"{what} must be `key: value` lines. Its keys: {', '.join(keys)}.")
        for key, node in self.value.items():
            if key not in keys:
                raise node.error(f"{what} has no key {key!r}. {suggest(key, keys)}")
        return self.value


def read_yaml(path: Path) -> Node:
    try:
        return _Builder(path, yaml.parse(read_text(path), Loader=_LOADER)).document()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise FileError(
            path,
            f"not valid YAML: {error.problem}. Indent with spaces, and put quotes around text "
            "that holds `: ` or starts with a symbol.",
            f"line {mark.line + 1}" if mark else None,
        ) from None
    except yaml.YAMLError as error:
        raise FileError(path, f"not valid YAML: {error}. Remove that character.") from None


class _Builder:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._path = path
        self._events = events
        self._anchors: dict[str, Node] = {}
        self._aliases = 0

    def document(self) -> Node:
        documents = [
            self._node(next(self._events), depth=0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        first, *others = [node for node in documents if node.value] or [Node(self._path, 1, {})]
        if others:
            raise others[0].error("a second YAML document. Keep one task to a file.")
        return first

    def _node(self, event: Any, depth: int) -> Node:
        here = Node(self._path, event.start_mark.line + 1, "")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(here, str(event.anchor))
        if depth > limits.YAML_DEPTH:
            raise here.error(f"nested more than {limits.YAML_DEPTH} deep. Flatten it.")
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in ("~", "null")
            node = here if is_null else Node(here.file, here.line, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(here.file, here.line, list(self._children(depth)))
        else:
            node = Node(here.file, here.line, self._pairs(depth))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, here: Node, anchor: str) -> Node:
        self._aliases += 1
        if self._aliases > limits.YAML_ALIASES:
            raise here.error(f"more than {limits.YAML_ALIASES:,} aliases. Write the values out.")
        if anchor not in self._anchors:
            raise here.error(f"nothing above is named &{anchor}. If *{anchor} is text, quote it.")
        return self._anchors[anchor]

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _pairs(self, depth: int) -> dict[str, Node]:
        pairs: dict[str, Node] = {}
        children = self._children(depth)
        for key, value in zip(children, children, strict=True):
            name = key.text("key")
            if name in pairs:
                raise key.error(f"{name!r} is already set on {pairs[name].place}. Keep one.")
            pairs[name] = Node(key.file, key.line, value.value)
        if "<<" in pairs and isinstance(merged := pairs["<<"].value, dict):
            del pairs["<<"]
            return merged | pairs
        return pairs
