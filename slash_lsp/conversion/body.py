"""Writing a draft for a host. What it has no form for is put in words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Edit, Span, apply_edits, find_all
from slash_lsp.prompts.drafts import (
    Inclusion,
    Loss,
    Mention,
    Piece,
    Text,
    Variable,
    placeholders_in,
)
from slash_lsp.prompts.hints import Parameter
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.writer import Header, Writer

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth".split()
_NOWHERE = Span(0, 0)


class Setting(NamedTuple):
    """What a body's wording depends on."""

    agent: str
    writer: Writer
    source_text: str
    argument_count: int
    parameters: Sequence[Parameter]
    spellings: Mapping[tuple[str, str], str]
    """How each converted command is called on the target, by its file's key and its name."""
    folders: Mapping[str, str]
    """The path of each folder that a variable may stand for, from the project's root."""


class Body:
    """One body as the target is to have it. `pieces` say what its model must then get."""

    def __init__(self, setting: Setting, pieces: Sequence[Piece], header: Header) -> None:
        self._setting, self._writer, self._agent = setting, setting.writer, setting.agent
        self._labels: dict[str, str] = {}
        self._defaults: dict[str, None] = {}
        self._files: dict[str, None] = {}
        self.header = header
        self.losses: list[Loss] = []
        adapted = [each for piece in pieces for each in self._adapted(piece)]
        has_all = any(not item.is_positional for item in placeholders_in(adapted))
        is_dropped = self._writer.drops_unused_arguments and not any(placeholders_in(adapted))
        everything = Placeholder(_NOWHERE)
        if self._labels and not has_all and self._writer.argument(everything, "", ""):
            adapted += (Text(_NOWHERE, "\n\nThe user typed: "), everything)
        elif is_dropped:
            adapted += (Text(_NOWHERE, "\n\n"), everything)
        if legend := self._legend():
            adapted.insert(0, Text(_NOWHERE, f"{legend}\n\n"))
        self.text, self.pieces = self._written(adapted)
        if closing := self._writer.closing(list(placeholders_in(adapted))):
            self.text += f"\n{closing}"

    def _legend(self) -> str:
        meanings = _listed([f"{label} is {what}" for label, what in self._labels.items()])
        files = _listed(list(self._files))
        exists = "where they exist" if len(self._files) > 1 else "if it exists"
        sentences = [f"Below, {meanings}."] * bool(meanings) + list(self._defaults)
        return " ".join(sentences + [f"First read {files}, {exists}."] * bool(files))

    def _lose(self, span: Span, message: str) -> None:
        self.losses.append(Loss(span, message))

    def _adapted(self, piece: Piece) -> Iterable[Piece]:
        if isinstance(piece, Placeholder):
            return [self._argument(piece)]
        if isinstance(piece, Variable):
            return [self._variable(piece)]
        if isinstance(piece, Mention):
            return [self._mention(piece)]
        return self._inclusion(piece) if isinstance(piece, Inclusion) else [piece]

    def _argument(self, item: Placeholder) -> Piece:
        if item.stop == 0:
            return Text(item.span, "")
        written = self._writer.argument(item, "", "")
        if not written and item.stop == self._setting.argument_count == 1:
            item = item._replace(stop=None, is_positional=False)
            written = self._writer.argument(item, "", "")
        plain = self._writer.argument(item._replace(default=None), "", "")
        if item.default and written == plain:
            self._defaults[f"If {_described(item)} is missing, use {item.default}."] = None
            self._lose(item.span, f"{self._agent} has no defaults, so the model is told this one.")
        if written:
            return item
        label = self._label(item)
        self._labels[label] = _described(item)
        form = "no placeholder for this" if item.is_positional else "no placeholders"
        self._lose(item.span, f"{self._agent} has {form}, so the model is told what {label} is.")
        return Text(item.span, label)

    def _label(self, item: Placeholder) -> str:
        parameters = self._setting.parameters
        name = "arguments" if not item.is_positional else f"argument {item.start + 1}"
        if item.is_positional and item.stop != item.start + 1:
            return f"<arguments from {item.start + 1}>"
        if item.start < len(parameters) and (item.is_positional or len(parameters) == 1):
            hinted = parameters[item.start].name
            is_own = [each.name for each in parameters].count(hinted) == 1
            name = hinted if is_own and re.fullmatch(r"\w[\w -]{0,30}", hinted) else name
        return f"<{item.name or name}>"

    def _variable(self, variable: Variable) -> Piece:
        if self._writer.variable(variable):
            return variable
        path = self._setting.folders.get(variable.folder or "")
        words = path or f"<{' '.join(re.findall('[a-z0-9]+', variable.written.lower()))}>"
        stand_in = f"the path {quoted(path, 200)}" if path else f"the words {quoted(words)}"
        written = quoted(variable.written)
        self._lose(variable.span, f"{self._agent} does not fill in {written}, so it is {stand_in}.")
        return Text(variable.span, words)

    def _mention(self, mention: Mention) -> Piece:
        typed = self._setting.spellings.get((mention.key, mention.name), mention.written)
        if typed != mention.written:
            self._lose(mention.span, f"In {self._agent}, this command is {quoted(typed)}.")
        return Text(mention.span, typed)

    def _inclusion(self, inclusion: Inclusion) -> Iterable[Piece]:
        parts = [each for part in inclusion.parts for each in self._adapted(part)]
        adapted = inclusion._replace(parts=tuple(parts))
        # A command or a path that is partly in words is for the model to complete.
        is_whole = len(list(placeholders_in(parts))) == len(list(placeholders_in(inclusion.parts)))
        is_whole = is_whole and not any(
            isinstance(old, Variable) and isinstance(new, Text) and new.text.startswith("<")
            for old, new in zip(inclusion.parts, parts, strict=True)
        )
        if is_whole and inclusion.is_allowed and (header := self._permitting(adapted)) is not None:
            self.header = header
            return [adapted]
        span, content = inclusion.span, "".join(p.text for p in parts if isinstance(p, Text))
        if inclusion.kind == "file":
            self._lose(span, f"{self._agent} cannot put this file in, so the model must read it.")
            opening, closing = "`", "`"
            if any(placeholders_in(inclusion.parts)):
                closing += " (read it, if it is a file)"
            else:
                self._files[f"`{content}`"] = None
        else:
            cause = f"{self._agent} cannot run this for the prompt"
            cause = cause if inclusion.is_allowed else "The source has no permission to run this"
            self._lose(span, f"{cause}, so the model is asked to.")
            opening, closing = _request_to_run(content, self._setting.source_text, span)
        return [Text(span, opening), *parts, Text(span, closing)]

    def _permitting(self, inclusion: Inclusion) -> Header | None:
        """Return the header with which the host acts on an inclusion; None if it cannot."""
        content = "".join(
            part.text if isinstance(part, Text) else self._form(part, "", "")
            for part in inclusion.parts
        )
        if inclusion.kind == "file":
            return self.header if self._writer.attachment(content) else None
        return (
            self._writer.permitting(self.header, content) if self._writer.shell(content) else None
        )

    def _form(self, piece: Piece, before: str, after: str) -> str:
        if isinstance(piece, Placeholder):
            return self._writer.argument(piece, before, after) or ""
        return (self._writer.variable(piece) if isinstance(piece, Variable) else None) or ""

    def _written(self, pieces: Iterable[Piece]) -> tuple[str, list[Piece]]:
        """Return the text, and the pieces as they then reach the model."""
        joined, texts = list(self._joined(pieces)), [""]
        arriving: list[Piece] = []
        for piece, following in zip(joined, [*joined[1:], None], strict=False):
            before, after = texts[-1], following.text if isinstance(following, Text) else ""
            if isinstance(piece, Text):
                text, piece = self._escaped(piece)
            elif isinstance(piece, Inclusion):
                content, parts = self._written(piece.parts)
                spell = self._writer.shell if piece.kind == "shell" else self._writer.attachment
                text, piece = (
                    _set_off(spell(content) or "", before, after),
                    piece._replace(parts=tuple(parts)),
                )
            else:
                text = self._form(piece, before, after)
            texts.append(text)
            arriving.append(piece)
        return "".join(texts), arriving

    def _joined(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        """Join texts that touch, since syntax may form across them."""
        run: list[Text] = []
        for piece in (*pieces, None):
            if isinstance(piece, Text):
                run.append(piece)
                continue
            if text := "".join(each.text for each in run):
                spans = [each.span for each in run if each.span != _NOWHERE] or [_NOWHERE]
                yield Text(Span(spans[0].start, spans[-1].end), text)
            run = []
            yield from filter(None, [piece])

    def _escaped(self, piece: Text) -> tuple[str, Text]:
        escapes = sorted(examined(self._writer.escapes(piece.text), "places to escape"))
        source, places = piece.span.of(self._setting.source_text), {}
        for span, _, arrives_as in (escape for escape in escapes if escape.arrives_as):
            meant = span.of(piece.text)
            if meant not in places:
                places[meant] = find_all(source, meant)
            start = piece.span.start + next(places[meant], 0)
            message = f"{self._agent} cannot keep {quoted(meant)} as text"
            self._lose(
                Span(start, start + len(meant)), f"{message}, so it is {quoted(arrives_as or '')}."
            )
        arriving = (Edit(span, arrives_as) for span, _, arrives_as in escapes if arrives_as)
        written = apply_edits(piece.text, (Edit(span, text) for span, text, _ in escapes))
        return written, piece._replace(text=apply_edits(piece.text, arriving))


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def _request_to_run(command: str, source: str, span: Span) -> tuple[str, str]:
    """Return the words around a command, as suits its place in its line."""
    if re.search("[`\n]", command):
        return "Run this, and use its output:\n\n```sh\n", "\n```"
    before = source[: span.start].rpartition("\n")[2].strip(" \t*-")
    if not source[span.end :].partition("\n")[0].strip():
        if not before:
            return "Run `", "` and use its output."
        if before.endswith(":"):
            return "run `", "` and use its output"
    return "(run `", "` and use its output)"


def _set_off(written: str, before: str, after: str) -> str:
    """Add the spaces without which a host would miss an inclusion, or misread its end."""
    if written.endswith("}"):
        return written
    lead = " " * bool(before and not before[-1].isspace())
    is_open = not written.endswith(("`", '"'))
    return (
        lead + written + " " * bool(is_open and not re.match(r"[.,;:!?)\]'\"*]*(?:\s|\Z)", after))
    )


def _described(item: Placeholder) -> str:
    if not item.is_positional:
        return "what the user typed with this request"
    ordinal = _ORDINALS[item.start] if item.start < len(_ORDINALS) else f"number {item.start + 1}"
    if item.stop == item.start + 1:
        return f"the user's {ordinal} argument"
    count = f"{item.stop - item.start} of " if item.stop else ""
    return f"{count}the user's arguments from the {ordinal} on"
