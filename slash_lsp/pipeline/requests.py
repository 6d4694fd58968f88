"""A message to expand, with how it is sent."""

import re
from functools import cache
from typing import Any, Literal, NamedTuple

Mode = Literal["steer", "followUp"]
Method = Literal["prompt", "steer", "followUp"]


class ExpandRequest(NamedTuple):
    text: str
    interactive: bool = True
    expand_prompt_templates: bool = True
    streaming: bool = False
    streaming_behavior: Mode | None = None
    method: Method = "prompt"

    def validated(self) -> "ExpandRequest":
        """Return a request that comes from outside. Raises ValueError, worded for its sender."""
        if not isinstance(self.text, str):
            raise ValueError("`text` must be a string.")
        for name in ("interactive", "expand_prompt_templates", "streaming"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"`{camel_case(name)}` must be true or false.")
        if self.streaming_behavior not in (None, "steer", "followUp"):
            raise ValueError('`streamingBehavior` must be "steer" or "followUp".')
        if self.method not in ("prompt", "steer", "followUp"):
            raise ValueError('`method` must be "prompt", "steer" or "followUp".')
        return self

    @classmethod
    def from_json(cls, value: object) -> "ExpandRequest":
        if not isinstance(value, dict):
            raise ValueError('A request is an object such as {"text": "/name arguments"}.')
        given = ((name, value.get(camel_case(name))) for name in cls._fields)
        options: dict[str, Any] = {name: item for name, item in given if item is not None}
        return cls(options.pop("text", None), **options).validated()


@cache
def camel_case(name: str) -> str:
    """Return a field's name in JSON."""
    return re.sub("_(.)", lambda match: match[1].upper(), name)
