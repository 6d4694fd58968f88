"""How Claude Code takes a Markdown file apart, and describes it."""

import re
from itertools import islice
from unicodedata import category, east_asian_width

from slash_lsp.base.problems import Fix, Problem
from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence, Header, limit_refusal
from slash_lsp.formats.yaml_quoting import closing_edit, is_yaml, quote_scalar
from slash_lsp.hosts.claude import AGENT
from slash_lsp.prompts.header_checks import header_problems, unclosed_header
from slash_lsp.prompts.prompt import Prompt

_LONGEST_OPENING = 100
_TERMINAL_ESCAPE = r"(?:\x1b\[|\x9b)[ -?]*+[@-~]?|\x1b\][^\x07\x1b]*+\x07?|\x1b[ -/]*+[0-~]?"
PICTURE = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u2199\u21a9\u21aa\u231a-\u23fa\u24c2\u25aa-\u27bf"
    r"\u2934\u2935\u2b05-\u2b55\U0001f000-\U0001f1e5\U0001f200-\U0001faff]"
)
"""Roughly, a character that can be an emoji."""
_JOINING_LETTER = r"[\u0620-\u06ff\u0900-\u0dff]"
_ADULT = r"[\U0001f468\U0001f469\U0001f9d1]"
# Only a standard emoji keeps its joiners. Two adults and no child are not one.
_NO_EMOJI = rf"(?<={_ADULT})\u200d{_ADULT}(?!\u200d)"
_SHAPING = (
    rf"(?<={PICTURE})(?!{_NO_EMOJI})(?:\ufe0f?\u200d(?={PICTURE})|\ufe0f)|(?<=[\d#*])\ufe0f(?=\u20e3)"
    rf"|(?<={_JOINING_LETTER})[\u200c\u200d](?={_JOINING_LETTER})"
    r"|(?<=\U0001f3f4)[\U000e0061-\U000e007a]{5}\U000e007f"
)
# The closing dashes need not start a line.
_FENCE = Fence(r"---[ \t]*\r?\n", r"\r\n---|\n---|---")
_KEYS_LOST = f"{AGENT} cuts the header off and loses all its keys; the command still runs."
_ENDS_LATE = f"so {AGENT} takes all up to the next `---` for it, and the model never sees that"
_ENTRY = r"(?m)^[a-zA-Z_-]++:[ \t]++(\S[^\r\n]*+)"
_INDICATOR = r"[][{}*&#!|>%@`]|: |^,"
_MOST_ENTRIES = 200


def read_prompt(text: str, effect: str = _KEYS_LOST) -> Prompt:
    """Split a file. `effect` says what follows from invalid YAML."""
    source, body = _FENCE.separate(Excerpt(text))
    header = _FENCE.read(source, repair=_repair) if source else None
    problems = header_problems(text, header, effect)
    if header:
        problems = _early_end(text, body) or problems or _unclosed_list(text, header)
        body = body.left_stripped(javascript.WHITESPACE)
    return Prompt(text, header, body, problems, limit_refusal(header))


def read_declared(text: str, content: Excerpt) -> Prompt:
    """Read a command that is a string inside a larger file."""
    source, body = _FENCE.separate(content)
    if not source:
        return Prompt(text, None, body)
    body = body.left_stripped(javascript.WHITESPACE)
    return Prompt(text, _FENCE.read(source, repair=_repair), body)


def _repair(header: str) -> list[Edit]:
    """Return the edits after which Claude Code tries invalid YAML again. They can do harm."""
    indents = re.finditer(r"(?m)^\t+", header)
    edits = [Edit(Span(*tabs.span()), "  " * len(tabs[0])) for tabs in indents]
    for entry in islice(re.finditer(_ENTRY, header), _MOST_ENTRIES):
        value = entry[1].rstrip()
        is_quoted = value[0] in "\"'" and value[-1] == value[0]
        is_list = value[0] == "[" and value[-1] == "]" and is_yaml(value)
        if not is_quoted and not is_list and re.search(_INDICATOR, value):
            span = Span(0, len(value)).shifted(entry.start(1))
            edits.append(Edit(span, quote_scalar(value)))
    return edits


def _early_end(text: str, body: Excerpt) -> tuple[Problem, ...]:
    end = len(text) - len(body.text)
    if text[end - 4] == "\n":
        return ()
    if "\n---" not in text[end:] and (problems := unclosed_header(text, _ENDS_LATE)):
        return problems
    message = (
        f"{AGENT} ends the frontmatter at this `---`, so what follows is sent to the model as "
        "text. Write it another way."
    )
    return (Problem("frontmatter-syntax", Span(end - 3, end), message),)


def _unclosed_list(text: str, header: Header) -> tuple[Problem, ...]:
    field = header.field("allowed-tools") if header.was_repaired else None
    if not field or not (edit := closing_edit(field.value_span, field.value_span.of(text))):
        return ()
    message = f"This is never closed, so {AGENT} does not allow its first tool. Add `{edit.text}`."
    fix = Fix(f"Add the closing `{edit.text}`", (edit,))
    return (Problem("frontmatter-syntax", field.value_span, message, fixes=(fix,)),)


def opening_line(body: str) -> str:
    """Return the description of a file that gives none: its first line, less a heading's marks."""
    line = javascript.trim(javascript.trim(body).partition("\n")[0])
    line = re.sub(r"^#+\s+", "", line)
    return line if len(line) <= _LONGEST_OPENING else line[: _LONGEST_OPENING - 3] + "..."


def as_listed(description: str) -> str:
    """Remove terminal escapes, and turn each run of invisible characters into a space.

    Those stay that shape an emoji, or join Arabic or Indic letters.
    """
    if description.isascii() and description.isprintable():
        return description
    text = re.sub(_TERMINAL_ESCAPE, "", description)
    if not (invisible := set(filter(_is_invisible, set(text)))):
        return text
    kept = {at for match in re.finditer(_SHAPING, text) for at in _shaping(match)}
    marked = ("\0" if c in invisible and at not in kept else c for at, c in enumerate(text))
    return re.sub("\0+", " ", "".join(marked))


def _shaping(match: re.Match[str]) -> range:
    """Return the places of the invisible characters that do shape their neighbours."""
    before = match.string[match.start() - 1]
    is_needless = match[0] == "\ufe0f" and east_asian_width(before) == "W"
    return range(0) if is_needless else range(*match.span())


def _is_invisible(character: str) -> bool:
    is_selector = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
    is_filler = character in "\u115f\u1160\u3164\uffa0"
    return is_selector or is_filler or category(character) in ("Cc", "Cf", "Co", "Zl", "Zp")
