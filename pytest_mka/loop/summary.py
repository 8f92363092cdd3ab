"""Get the summary from which a full conversation starts again."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from pytest_mka.models.errors import ContextOverflow, UnusableReply
from pytest_mka.models.messages import Message, Prompt, Reply
from pytest_mka.records.spend import Tokens
from pytest_mka.store.transcript import Aside, Restart

_SUMMARISE = (
    "Your context is nearly full, so you will start again from the first message and a summary "
    "that you write now. Your files stay. Call no tool. Write down all that you will need: what "
    "you found, with exact figures and where they came from; what you made; and what is left to do."
)
_INSIST = (
    f"{_SUMMARISE} No tool will run now, and whatever you do not write down is lost. "
    "Answer in plain text, in your own words, and in under 2,000 words."
)
# Forbidding calls comes last, since it costs Claude's cache.
_TRIES = ((_SUMMARISE, True), (_INSIST, True), (_INSIST, False))
_NO_SUMMARY = "(None could be made. Look at your files to see how far you got.)"


class Ask(Protocol):
    def __call__(self, messages: Sequence[Message], *, may_call: bool) -> Reply: ...


def summarise(
    histories: Iterable[Sequence[Message]], ask: Ask, note: Callable[[Aside], None]
) -> Restart:
    """From the first of the histories that the provider takes."""
    withheld = None
    for history in histories:
        try:
            return _summary_of(history, ask, note)
        except ContextOverflow:
            continue
        except UnusableReply as fault:
            if withheld:
                raise
            withheld = fault
    if withheld:
        # To go on without the findings would turn the provider's fault into a score.
        raise withheld
    return Restart(summary=_NO_SUMMARY, tokens=Tokens(), cost_usd=0)


def _summary_of(history: Sequence[Message], ask: Ask, note: Callable[[Aside], None]) -> Restart:
    fragments = []
    for words, may_call in _TRIES:
        try:
            reply = ask([*history, Prompt(text=words)], may_call=may_call)
        except UnusableReply:
            if may_call:
                continue
            raise
        written, tokens, cost = reply.text.strip(), reply.tokens, reply.cost_usd
        if written and reply.ending == "done" and not reply.calls:
            return Restart(summary=written, tokens=tokens, cost_usd=cost, seconds=reply.seconds)
        note(Aside(why="the reply was no summary", tokens=tokens, cost_usd=cost))
        fragments += [written] if written and reply.ending == "cut" else []
    # The model would not write one, which is its own doing. Half is better than none.
    half = [f"{fragment}\n(It was cut off here.)" for fragment in fragments]
    return Restart(summary=max(half, key=len, default=_NO_SUMMARY), tokens=Tokens(), cost_usd=0)
