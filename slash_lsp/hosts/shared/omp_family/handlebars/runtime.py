"""What the evaluator and the helpers share."""

from collections.abc import Callable, Sequence
from typing import Protocol

Frame = dict[str, object]
"""The `@` variables; `_parent` leads to the enclosing ones."""


class Renderer(Protocol):
    def __call__(
        self, context: object, data: Frame | None = None, values: Sequence[object] | None = None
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
