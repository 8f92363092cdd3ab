"""Keep a conversation within what its model accepts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pytest_mka.common import limits
from pytest_mka.common.text import without_middle
from pytest_mka.models.gemini_routes import as_spoken
from pytest_mka.models.messages import Message, Reply, ToolResult
from pytest_mka.models.spec import ModelSpec

_CHARACTERS_PER_TOKEN = 3
_PIXELS_PER_TOKEN = 28 * 28
_NOT_SHOWN = "[This result did not fit in your context. Repeat the call after the restart.]"


def clipped(text: str, characters: int = limits.TOOL_OUTPUT_CHARACTERS) -> str:
    advice = "Write long output to a file, and read it in parts."
    return without_middle(text, min(limits.TOOL_OUTPUT_CHARACTERS, characters), advice)


@dataclass(frozen=True)
class Window:
    spec: ModelSpec

    def clip(self, text: str) -> str:
        """A result is cut before the model sees it, since history cannot be edited afterwards."""
        return clipped(text, max(2_000, self.spec.context // 2))

    def is_nearly_full(self, messages: Sequence[Message]) -> bool:
        """A tenth is kept free, for the request that asks for a summary."""
        return any(used > most - most // 10 for used, most in self._use(messages))

    def shorter_and_shorter(self, messages: Sequence[Message]) -> Iterator[Sequence[Message]]:
        """Histories to summarise, best first.

        A signature covers all that came before it, so only the end of a history may be changed.
        """
        turns = [at for at, message in enumerate(messages) if isinstance(message, Reply)]
        hidden = [
            message.model_copy(update={"text": _NOT_SHOWN, "images": ()})
            if at > turns[-1] and isinstance(message, ToolResult)
            else message
            for at, message in enumerate(messages)
        ]
        steps_back = (2**power for power in range(len(turns).bit_length()))
        for history in (messages, hidden, *(messages[: turns[-back]] for back in steps_back)):
            if all(used <= most for used, most in self._use(history)):
                yield history

    def _use(self, messages: Sequence[Message]) -> list[tuple[int, int]]:
        spec = as_spoken(self.spec, messages)
        images = [image for m in messages if isinstance(m, ToolResult) for image in m.images]
        size = sum(map(_bytes, messages)) + sum(image.size * 4 // 3 for image in images)
        return [
            (_tokens(messages), spec.context - (spec.max_output or spec.context // 4)),
            (len(images), spec.max_images),
            (size, spec.max_request_bytes),
        ]


def _bytes(message: Message) -> int:
    return message.request_bytes if isinstance(message, Reply) else len(message.text.encode())


def _tokens(messages: Sequence[Message]) -> int:
    """The provider's last count, and an estimate of what came after it."""
    estimate = 0
    for message in reversed(messages):
        if isinstance(message, Reply) and message.tokens:
            return estimate + message.tokens.prompt + message.tokens.output
        estimate += _bytes(message) // _CHARACTERS_PER_TOKEN
        if isinstance(message, ToolResult):
            estimate += sum(i.width * i.height for i in message.images) // _PIXELS_PER_TOKEN
    return estimate
