"""The limit on the work of rendering one template."""

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError

_CHARACTERS_PER_STEP = 200


class Budget:
    def __init__(self) -> None:
        self._steps = 0

    def charge(self, steps: int) -> None:
        """Count more steps. The next `spend` checks the limit."""
        self._steps += steps

    def spend(self, value: object = None) -> None:
        """Count one step, and more for a large value. Raises InputError past the limit."""
        self._steps += 1
        if isinstance(value, str):
            self._steps += len(value) // _CHARACTERS_PER_STEP
        elif isinstance(value, (list, dict)):
            self._steps += len(value)
        if self._steps > limits.TEMPLATE_STEPS:
            raise InputError("limit", limits.TOO_MANY_STEPS)
