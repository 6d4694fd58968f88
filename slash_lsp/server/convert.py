"""Plain records to protocol types."""

from collections.abc import Sequence

from lsprotocol import types

from slash_lsp.base.codes import CODES
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, visible
from slash_lsp.diagnostics.manual import help_uri
from slash_lsp.features.authoring import SemanticToken
from slash_lsp.features.items import Completions, Item
from slash_lsp.features.lenses import Lens
from slash_lsp.features.markup import as_plain_text
from slash_lsp.features.signatures import CallSignature, InlayHint
from slash_lsp.formats import javascript
from slash_lsp.server.uris import to_uri

FILE_START = types.Range(types.Position(0, 0), types.Position(0, 0))
TOKEN_LEGEND = types.SemanticTokensLegend(["property", "parameter", "function"], [])
_ITEM_KINDS = {
    "command": types.CompletionItemKind.Function,
    "subcommand": types.CompletionItemKind.EnumMember,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "placeholder": types.CompletionItemKind.Variable,
    "helper": types.CompletionItemKind.Function,
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "subagent": types.CompletionItemKind.Class,
}


def to_range(lines: Lines, span: Span) -> types.Range:
    return types.Range(*(types.Position(*lines.position(offset)) for offset in span))


def to_markup(markdown: str, formats: Sequence[str] | None) -> types.MarkupContent:
    """Give Markdown, unless the editor lists its formats and that is not among them."""
    if formats and types.MarkupKind.Markdown not in formats:
        return types.MarkupContent(types.MarkupKind.PlainText, as_plain_text(markdown))
    return types.MarkupContent(types.MarkupKind.Markdown, markdown)


def to_diagnostic(lines: Lines, problem: Problem) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(types.Location(to_uri(path), FILE_START), message)
        for path, message in problem.related
    ]
    return types.Diagnostic(
        range=to_range(lines, problem.span),
        message=visible(problem.message),
        severity=types.DiagnosticSeverity[str(problem.severity).title()],
        code=problem.code,
        code_description=types.CodeDescription(help_uri(CODES[problem.code])),
        source="slash-lsp",
        related_information=related or None,
    )


def to_completion_list(
    lines: Lines, completions: Completions, uri: str, *, label_details: bool
) -> types.CompletionList:
    replaced, typed = to_range(lines, completions.span), completions.typed

    def to_item(rank: int, item: Item) -> types.CompletionItem:
        hint = f" {item.hint}" if item.hint else None
        has_details = label_details and (hint or item.source)
        return types.CompletionItem(
            label=item.label,
            label_details=types.CompletionItemLabelDetails(hint, item.source)
            if has_details
            else None,
            kind=_ITEM_KINDS[item.kind],
            detail=" · ".join(filter(None, (item.detail, item.hint, item.source))),
            # An editor's own filter may want a prefix, and would drop a match inside the name.
            filter_text=None if item.label.startswith(typed) else typed + item.label,
            sort_text=f"{rank:03}",
            # Plain text, the default. As a snippet, `$1` in a name or placeholder would be lost.
            text_edit=types.TextEdit(replaced, completions.inserted.get(item.label, item.label)),
            data=uri if item.kind == "command" else None,
        )

    items = [to_item(rank, item) for rank, item in enumerate(completions.items)]
    return types.CompletionList(is_incomplete=completions.is_incomplete, items=items)


def to_signature_help(signature: CallSignature, *, label_offsets: bool) -> types.SignatureHelp:
    parameters, end = [], javascript.length(signature.label)
    # An editor finds a label by searching, and so might highlight an earlier one that looks alike.
    for label in signature.parameters[::-1]:
        start = end - javascript.length(label)
        parameters.append(types.ParameterInformation((start, end) if label_offsets else label))
        end = start - 1
    # The protocol takes a missing index, or one past the end, for the first parameter.
    parameters, active = parameters if signature.active is not None else [], signature.active
    information = types.SignatureInformation(
        signature.label, signature.description or None, parameters[::-1], active_parameter=active
    )
    return types.SignatureHelp([information], active_signature=0, active_parameter=active)


def to_inlay_hint(lines: Lines, hint: InlayHint) -> types.InlayHint:
    at = types.Position(*lines.position(hint.offset))
    return types.InlayHint(at, hint.label, types.InlayHintKind.Parameter, padding_right=True)


def to_semantic_tokens(lines: Lines, tokens: list[SemanticToken]) -> types.SemanticTokens:
    data: list[int] = []
    last_line = last_column = 0
    for span, kind in tokens:
        line, column = lines.position(span.start)
        step = column - last_column if line == last_line else column
        length = lines.position(span.end)[1] - column
        data += (line - last_line, step, length, TOKEN_LEGEND.token_types.index(kind), 0)
        last_line, last_column = line, column
    return types.SemanticTokens(data)


def to_code_lens(uri: str, lines: Lines, lens: Lens) -> types.CodeLens:
    shows = "slash.showContext" if lens.shows_context else "slash.preview"
    command, argument = (
        ("slash.open", {"path": lens.opens}) if lens.opens else (shows, {"uri": uri})
    )
    return types.CodeLens(
        to_range(lines, lens.span), types.Command(lens.title, command=command, arguments=[argument])
    )
