"""What evaluators and helpers share: blocks, options, errors and the limit on work."""

from collections.abc import Callable, Sequence
from typing import Protocol

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Span

_CHARACTERS_PER_STEP = 200
Frame = dict[str, object]
"""The `@` variables; `_parent` leads to the enclosing ones."""


class Renderer(Protocol):
    def __call__(
        self, context: object, data: Frame | None = None, values: Sequence[object] | None = None, /
    ) -> object:
        """Render a block. `values` fill its block parameters."""


class HelperError(Exception):
    """An error that a helper would throw in JavaScript. The evaluator adds the tag."""


class Options(dict[str, object]):
    """The object that Handlebars passes after a helper's parameters.

    It is a dict because a helper that is given too few parameters takes it for one of them.
    """

    def __init__(
        self, name: str, hash_: Frame, data: Frame, blocks: tuple[Renderer, Renderer] | None
    ) -> None:
        super().__init__(name=name, hash=hash_, data=data)
        self.hash = hash_
        self.data = data
        self._blocks = blocks

    def block(self, *, taken: bool = True) -> Renderer:
        """Return the block's body, or its `else` part."""
        if not self._blocks:
            raise HelperError("needs a block: open it with `{{#`")
        return self._blocks[0 if taken else 1]


Helper = Callable[[object, Sequence[object]], object]
"""A function of the current context, and of the parameters followed by the options."""


def child_frame(data: Frame) -> Frame:
    return {**data, "_parent": data}


def syntax_error(subject: str, complaint: str, span: Span) -> InputError:
    return InputError("template-syntax", f"{quoted(subject)} {complaint}.", span)


def too_deep(span: Span | None = None) -> InputError:
    return InputError("limit", f"The template nests deeper than {limits.NESTING}.", span)


def not_modelled(agent: str, helper: str, span: Span) -> InputError:
    complaint = f"is a helper internal to {agent}, whose output slash-lsp cannot know"
    return InputError("not-modelled", f"{quoted(helper)} {complaint}.", span)


class Budget:
    def __init__(self) -> None:
        self._steps = 0

    def charge(self, steps: int) -> None:
        """Count more steps. The next `spend` checks the limit."""
        self._steps += steps

    def spend(self, value: object = None) -> object:
        """Return a value, and count a step or more for it. Raises InputError past the limit."""
        self._steps += 1
        if isinstance(value, str):
            self._steps += len(value) // _CHARACTERS_PER_STEP
        elif isinstance(value, (list, dict)):
            self._steps += len(value)
        if self._steps > limits.TEMPLATE_STEPS:
            raise InputError("limit", limits.TOO_MANY_STEPS)
        return value
