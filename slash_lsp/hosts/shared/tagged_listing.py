"""The `<available_skills>` block, in which several hosts list every skill whole, with no budget."""

from collections.abc import Callable, Iterable

from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.skill_listing import Listed, SkillListing
from slash_lsp.formats import javascript

_OPENING, _CLOSING = "<available_skills>\n", "</available_skills>"


def tagged(name: str, description: str, location: str) -> str:
    return (
        f"  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n"
        f"    <location>{location}</location>\n  </skill>\n"
    )


def tagged_listing(
    entries: Iterable[Entry], spell: Callable[[Entry], str], how_to_hide: str, bundled: int = 0
) -> SkillListing:
    """List the skills among `entries`, in that order. `spell` gives one's text."""
    texts, shown, hidden = [], [], []
    for entry in entries:
        if entry.kind != "skill" or not entry.file or not entry.dialect:
            continue
        is_loaded = entry.status == "active" or entry.is_loaded_for_model
        if entry.status == "not-loaded" and entry.is_deliberate:
            hidden.append(Listed(entry, "hidden", 0, entry.reason))
        elif is_loaded and (reason := _why_hidden(entry)):
            hidden.append(Listed(entry, "hidden", 0, reason))
        elif is_loaded:
            texts.append(spell(entry))
            shown.append(Listed(entry, "full", javascript.length(texts[-1])))
    text = "".join((_OPENING, *texts, _CLOSING)) if texts or bundled else ""
    notes = ("The agent's own skills count without their paths, which vary.",) if bundled else ()
    return SkillListing(
        text,
        [*shown, *hidden],
        used=javascript.length(text) + bundled,
        bundled=bundled,
        how_to_hide=how_to_hide,
        notes=notes,
    )


@kept_with_file
def name_and_description(entry: Entry) -> tuple[str, str]:
    """Return both as the header gives them, untrimmed."""
    prompt = entry.read()
    return prompt.untrimmed("name") or "", prompt.untrimmed("description") or ""


@kept_with_file
def _why_hidden(entry: Entry) -> str | None:
    return entry.dialect.bars(entry.read()).get("model") if entry.dialect else None
