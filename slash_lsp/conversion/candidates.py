"""Writing one command for the target in memory, before anything is proved."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.conversion.body import Body, Setting
from slash_lsp.conversion.bundles import Bundle, read_bundle
from slash_lsp.conversion.header import FORBIDDEN, forbidden_tools, manual_span, translate_header
from slash_lsp.conversion.places import Place
from slash_lsp.conversion.reading import Draft, argument_count, read_draft
from slash_lsp.conversion.records import Original
from slash_lsp.index.precedence import name_span
from slash_lsp.project.view import HostView
from slash_lsp.prompts.drafts import Inclusion, Loss, Piece, Text, placeholders_in
from slash_lsp.prompts.hints import parse_hint

_LONGEST_OPENING = 200


class Candidate(NamedTuple):
    original: Original
    place: Place
    text: str
    bundle: Bundle
    draft: Draft
    pieces: list[Piece]
    """What the target's model is to get."""
    losses: list[Loss]


def write_candidate(
    original: Original,
    place: Place,
    target: HostView,
    spellings: Mapping[tuple[str, str], str],
    scan: Scan,
) -> Candidate:
    """Raises InputError if the source cannot be read."""
    _, view, entry = original
    host, path = target.host, entry.path or ""
    writer = host.writer("skill" if place.skill_name else "file")
    draft = read_draft(view, entry)
    plain = "".join(piece.text if isinstance(piece, Text) else "..." for piece in draft.pieces)
    opening = next(filter(None, (line.strip("#-* \t") for line in plain.split("\n"))), "")
    opening = one_line(opening, _LONGEST_OPENING)
    header, losses, is_manual = translate_header(entry, view.host, host, place.skill_name, opening)
    pieces = draft.pieces
    if (tools := forbidden_tools(entry)) and FORBIDDEN not in header:
        pieces = [*pieces, Text(Span(0, 0), f"\n\nDo not use these tools: {tools}.")]
    is_bundled = entry.kind == "skill" and os.path.basename(path) == SKILL_FILE
    bundle = read_bundle(scan, path) if is_bundled else Bundle({}, set(), {})
    for name, cause in bundle.left_out.items():
        losses.append(Loss(name_span(entry), f"{quoted(name, 120)} is not copied: {cause}."))
    if is_manual and place.skill_name and "disable-model-invocation" not in header:
        bundle.files.update(policy := writer.manual_files(bundle.files))
        if not policy and not writer.manual_files({}):
            message = (
                f"{host.agent} has no key that keeps a skill from the model, which may use it."
            )
            losses.append(Loss(manual_span(entry), message))
    if place.built_in:
        message = f"{quoted(place.built_in)} is built into {host.agent}, so this has another name."
        losses.append(Loss(name_span(entry), message, changes_behaviour=False))
    setting = Setting(
        host.agent,
        writer,
        entry.read().text,
        argument_count(entry, draft.pieces),
        hint.parameters if (hint := parse_hint(entry.hint)).is_plain else (),
        spellings,
        _folders(original, place, target),
    )
    body = Body(setting, pieces, header)
    assert entry.dialect, "only a prompt is converted"
    for piece in body.pieces if entry.dialect.arguments.quotes_in_shell else ():
        if isinstance(piece, Inclusion) and any(placeholders_in(piece.parts)):
            message = (
                f'{host.agent} does not escape the arguments, so the shell acts on a `$` or `"`.'
            )
            losses.append(Loss(piece.span, message))
    if not body.text.strip():
        raise InputError("not-loaded", "Its body is empty.")
    text = writer.file(body.header, body.text)
    return Candidate(original, place, text, bundle, draft, body.pieces, [*losses, *body.losses])


def _folders(original: Original, place: Place, target: HostView) -> dict[str, str]:
    """Return the paths that can stand for variables. The agent runs in the project's root."""
    cwd, entry = target.environment.cwd, original.entry
    packages = (p for p in original.view.catalog.packages if is_within(entry.path or "", p))
    folders = {"skill": os.path.dirname(place.path), "package": max(packages, key=len, default="")}
    inside = {role: path for role, path in folders.items() if path and is_within(path, cwd)}
    paths = {role: os.path.relpath(path, cwd).replace(os.sep, "/") for role, path in inside.items()}
    return {"project": ".", **paths}
