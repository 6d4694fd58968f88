"""Writing a TOML command for Gemini CLI. It sends a skill as it is."""

import json
import re
from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Kind
from slash_lsp.hosts.gemini.arguments import ARGS
from slash_lsp.prompts.inclusions import is_plainly_a_path
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.writer import Escape, Header, Writer, spaced, value_of

_CONTROL = "[\0-\x08\x0b-\x1f\x7f]"


class _CommandWriter(Writer):
    keeps_other_keys = False

    def argument(self, item: Placeholder, before: str, after: str) -> str | None:
        return None if item.is_positional else " " * before.endswith(("!", "@")) + ARGS

    def shell(self, command: str) -> str | None:
        depth = 0
        for brace in re.findall("[{}]", command):
            if (depth := depth + (1 if brace == "{" else -1)) < 0:
                return None
        # It quotes the arguments itself.
        bare = re.sub(rf"""(["']){re.escape(ARGS)}\1""", ARGS, command)
        return None if depth else f"!{{{bare}}}"

    def attachment(self, path: str) -> str | None:
        # Files are put in before the arguments are.
        return None if re.search("[{}#]", path) else f"@{{{path}}}"

    def escapes(self, text: str) -> Iterator[Escape]:
        yield from spaced(r"!\{", text)
        for match in re.finditer(re.escape(ARGS), text):
            yield Escape(Span(*match.span()), "{{ args }}")
        # What names no file stays as it is written, as git's `@{upstream}` must.
        for match in re.finditer(r"@(?=\{([^{}\n]*+\})?)", text):
            if not match[1] or is_plainly_a_path(match[1][:-1]):
                yield Escape(Span(match.start(), match.end() + 1), "@ {", "@ {")

    def file(self, header: Header, body: str) -> str:
        lines = (f"{key} = {_string(str(value_of(header, key)))}\n" for key in header)
        return f"{''.join(lines)}prompt = {_long_string(body)}\n"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _long_string(text: str) -> str:
    """Write text as a TOML string, without escapes if it can be."""
    if ("\\" in text or '"""' in text) and not re.search(f"'''|{_CONTROL}", text):
        return f"'''\n{text}\n'''"
    escaped = re.sub(rf'\\|(?<="")"|{_CONTROL}', lambda match: _string(match[0])[1:-1], text)
    return f'"""\n{escaped}\n"""'


def writer_for(kind: Kind) -> Writer:
    return Writer() if kind == "skill" else _CommandWriter()
