"""How one kind of command file is written. Hosts subclass this."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.formats.yaml import parse_yaml
from slash_lsp.prompts.drafts import Variable
from slash_lsp.prompts.placeholders import Placeholder

Header = dict[str, str]
"""Each key's value, as YAML."""
_PLAIN_SCALAR = r"(?i)(?!(?:true|false|null|yes|no|on|off)\Z)[^\W\d_](?:(?!: | #|---|<!--).)*(?<!:)"


class Escape(NamedTuple):
    """A change that keeps a host from acting on some text."""

    span: Span
    written: str
    arrives_as: str | None = None
    """What the model then gets, if that differs in more than blank space."""


class Writer:
    """Writes a draft's pieces for one host. Each method gives None where it has no such thing.

    By default it writes Markdown that the host sends as it is.
    """

    keys: tuple[str, ...] = ()
    """Those of `argument-hint`, `user-invocable` and `disable-model-invocation` that it heeds."""
    fork: tuple[str, str] | None = None
    """The key and value that run it in a subagent."""
    keeps_other_keys = True
    """Whether the header has room for keys that the host passes over, such as `license`."""
    drops_unused_arguments = False
    is_offered_to_model = False
    """Whether the model may call a command too, as it may any skill."""

    def argument(self, item: Placeholder, before: str, after: str) -> str | None:
        """Write a placeholder, between these two texts."""
        return None

    def shell(self, command: str) -> str | None:
        return None

    def permitting(self, header: Header, command: str) -> Header | None:
        """Return the header under which this one command runs, and no other that did not."""
        return header

    def attachment(self, path: str) -> str | None:
        return None

    def variable(self, variable: Variable) -> str | None:
        return None

    def model(self, name: str) -> str | None:
        """Return this host's name for another's model, if that is certain."""
        return None

    def escapes(self, text: str) -> Iterable[Escape]:
        """Find what the host would take for its own syntax."""
        return ()

    def closing(self, placeholders: Sequence[Placeholder]) -> str:
        """Return what must end a body for these placeholders to work. It expands to nothing."""
        return ""

    def manual_files(self, bundled: Mapping[str, bytes]) -> Mapping[str, bytes]:
        """Return the files beside a skill that keep it from the model, where no key does."""
        return {}

    def file(self, header: Header, body: str) -> str:
        lines = "".join(_line(key, value) for key, value in header.items())
        return f"---\n{lines}---\n\n{body}\n" if lines else f"{body}\n"


def as_scalar(text: str) -> str:
    """Return one line of text as YAML that every host reads alike."""
    if text.isprintable() and re.fullmatch(_PLAIN_SCALAR, text):
        return text
    # Some hosts end the header at any `---`, and some delete comments before they parse it.
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("(?<=--)-|(?<=<)!(?=--)", lambda mark: f"\\u{ord(mark[0]):04x}", quoted)


def value_of(header: Header, key: str) -> object:
    return parse_yaml(_line(key, header[key])).fields[key][0] if key in header else None


def _line(key: str, value: str) -> str:
    return f"{key}:{value}\n" if value.startswith("\n") else f"{key}: {value}\n"


def spaced(pattern: str, text: str) -> Iterable[Escape]:
    """Part each match after its first character, which changes only blank space."""
    return (Escape(Span(*m.span()), f"{m[0][0]} {m[0][1:]}") for m in re.finditer(pattern, text))
