"""The tokens of VS Code's own YAML, which no text fails to give."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.formats.javascript import code_units, from_code_units

_BREAK = r"(?:\r\n?|\n)"
_GAP = r"(?![^ \t\r\n])"
_ESCAPES = dict(zip('ntr0abevf _\\"/', '\n\t\r\0\a\b\x1b\v\f \xa0\\"/', strict=True))
_FOLD = re.compile(r"(?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+")
_ESCAPE = re.compile(
    rf"\\(?:{_BREAK}[ \t]*|x[0-9a-fA-F]{{2}}|u[0-9a-fA-F]{{4}}|U000[0-9a-fA-F]{{5}}|.)"
    f"|{_FOLD.pattern}"
)
_QUOTED = {
    "'": re.compile(r"'((?:[^']++|'')*+)('?)"),
    '"': re.compile(r'"((?:[^"\\]++|\\.?)*+)("?)', re.DOTALL),
}
_BLOCK = re.compile(rf"([|>])([1-9+-]*+)[ \t]*+(?:#[^\r\n]*+)?(?:{_BREAK}|\Z)")
_FOLDED_LINE = re.compile(r"(?m)^([^ \t\n].*+)\n(\n*+)(?=[^ \t])")
_LINE = re.compile(rf"( *+)([^\r\n]*+){_BREAK}?")
_SKIPPED = re.compile(rf"[ \t]*+(?:(?P<comment>#[^\r\n]*+)|(?P<newline>{_BREAK}))?")
_LINE_START = re.compile(rf"(?P<indent>[ \t]*+)(?:(?P<directive>%[^\r\n]*+)|(?:---|\.\.\.){_GAP})?")
_DASH, _COLON = re.compile(f"-{_GAP}"), re.compile(f":{_GAP}")
_FLOW_COLON = re.compile(r":(?![^ \t\r\n,}\]])")
# Where plain text ends: in a key, after one, and in brackets.
_KEY_END = re.compile(rf"[\r\n]|(?<=[ \t])#|:{_GAP}|\Z")
_VALUE_END = re.compile(r"[\r\n]|(?<=[ \t])#|\Z")
_FLOW_END = re.compile(rf"[\r\n,{{}}\[\]]|(?<=[ \t])#|{_FLOW_COLON.pattern}|\Z")


class Token(NamedTuple):
    kind: str
    """`plain`, `quoted`, `unclosed`, `block`, `marker`, `end`, or the punctuation itself."""
    start: int
    end: int
    column: int
    breaks: int
    """How many line ends lie between it and the token before."""
    follows_comment: bool = False
    value: str = ""


def tokens(text: str) -> Iterator[Token]:
    at = depth = line_start = 0
    breaks, follows_comment, is_new_line, has_key = 1, False, True, False
    last = before_last = Token("end", 0, 0, 0, 0)
    while at < len(text):
        if is_new_line and (opening := _LINE_START.match(text, at)):
            line_start, is_new_line, has_key = at, False, False
            if opening["directive"] or not opening["indent"]:
                if opening[0] and not opening["directive"]:
                    yield Token("marker", at, opening.end(), 0, breaks, follows_comment)
                at = opening.end()
        if (gap := _SKIPPED.match(text, at)) and gap[0]:
            at, is_new_line = gap.end(), bool(gap["newline"])
            breaks, follows_comment = breaks + is_new_line, follows_comment or bool(gap["comment"])
            continue
        if at == len(text):
            break
        kind, end, value = text[at], at + 1, ""
        if kind in "[{" or (depth and kind in "]},"):
            depth += (kind in "[{") - (kind in "]}")
        elif depth and kind == ":" and last.kind in ("quoted", "]", "}"):
            pass
        elif (_FLOW_COLON if depth else _COLON).match(text, at) and (depth or not has_key):
            has_key = has_key or not depth
        elif kind in _QUOTED:
            kind, end, value = _quoted(text, at)
        elif not depth and (block := _BLOCK.match(text, at)):
            parent = {":": before_last.column, "-": last.column}.get(last.kind, 0)
            kind, is_new_line = "block", True
            end, value = _block(text, block, parent)
        elif not _DASH.match(text, at):
            stop = (_FLOW_END if depth else _VALUE_END if has_key else _KEY_END).search(text, end)
            value = text[at : stop.start() if stop else None].rstrip(" \t")
            kind, end = "plain", at + len(value)
        token = Token(kind, at, end, at - line_start, breaks, follows_comment, value)
        yield token
        before_last, last = last, token
        at, breaks, follows_comment = end, int(is_new_line), False
    yield Token("end", len(text), len(text), -1, 1)


def _quoted(text: str, at: int) -> tuple[str, int, str]:
    match = _QUOTED[text[at]].match(text, at)
    assert match, "the pattern needs only the opening quote"
    if text[at] == "'":
        value = _FOLD.sub(_unescaped, match[1]).replace("''", "'")
    else:
        # Two escapes may be the halves of one character.
        value = from_code_units(code_units(_ESCAPE.sub(_unescaped, match[1])))
    return "quoted" if match[2] else "unclosed", match.end(), value


def _unescaped(match: re.Match[str]) -> str:
    written = match[0]
    if written[0] != "\\":
        return "\n" * (len(re.findall(_BREAK, written)) - 1) or " "
    if written[1] in "\r\n":
        return ""
    return chr(int(written[2:], 16)) if written[2:] else _ESCAPES.get(written[1], written)


def _block(text: str, opening: re.Match[str], parent: int) -> tuple[int, str]:
    """Return where a `|` or `>` scalar ends, and its text."""
    digits = opening[2].strip("+-")
    indent, end = parent + int(digits[0]) if digits else 0, opening.end()
    lines = []
    for line in _LINE.finditer(text, end):
        if line[2] and not indent and len(line[1]) > parent:
            indent = len(line[1])
        if not line[0] or (line[2] and not 0 < indent <= len(line[1])):
            break
        lines.append(line[1][indent:] + line[2] if indent else "")
        end = line.end()
    value = "\n".join(lines).rstrip("\n")
    blank = len(lines) - (value.count("\n") + 1 if value else 0)
    if opening[1] == ">":
        value = _FOLDED_LINE.sub(lambda m: m[1] + (m[2] or " "), value)
    ending = "" if "-" in opening[2] else "\n" * (bool(value) + blank * ("+" in opening[2]))
    return end, value + ending
