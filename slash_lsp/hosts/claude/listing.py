"""The listing of skills, commands and workflows that Claude Code gives the model."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple
from unicodedata import category, east_asian_width

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Listed, ListedState, Lister, SkillListing
from slash_lsp.hosts.claude import AGENT, BUILTIN_ALIASES
from slash_lsp.hosts.claude.budget import BUNDLED_NAMES, Bundled, ListingSettings
from slash_lsp.hosts.claude.descriptions import ListedDialect, capped, escaped, header_text
from slash_lsp.hosts.claude.header import PICTURE
from slash_lsp.hosts.claude.names import in_order, prefixed, section_of

_HEADING = "The following skills are available for use with the Skill tool:\n\n"
_FRESH_USER = (
    "A skill that you have run before keeps its description first; this is a fresh user's listing."
)
_WIDE = "A wide character, such as Chinese or an emoji, counts as two."
_NAME_ONLY = "`skillOverrides` in the settings leaves only its name."
_NO_ROOM = f"The listing is over its budget, so {AGENT} drops this description and keeps the name."
_ODD_NAME = f"{AGENT} does not list a name with `<`, `>` or an invisible character. Rename it."
_EMOJI_SEQUENCE = (
    rf"{PICTURE}(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d{PICTURE})++|[\d#*]\ufe0f\u20e3"
)


class _Told(NamedTuple):
    """What a file gives the listing, if there is room."""

    state: ListedState
    reason: str | None = None
    ending: str = ""
    """What follows the name."""
    size: int = 0
    other_name: str = ""


def lister(scan: Scan | None) -> Lister:
    return partial(_listing, ListingSettings(scan))


def width(text: str) -> int:
    """Return the columns that text takes in a terminal, which is what the budget counts."""
    if text.isascii() and text.isprintable():
        return len(text)
    return sum(map(_columns, re.sub(_EMOJI_SEQUENCE, "xx", text)))


@lru_cache(maxsize=1 << 13)
def _columns(character: str) -> int:
    if category(character) in ("Mn", "Me", "Cc", "Cf"):
        return 0
    return 2 if east_asian_width(character) in "WF" else 1


@kept_with_file
def _told(entry: Entry) -> _Told:
    dialect, prompt = entry.dialect, entry.read()
    assert isinstance(dialect, ListedDialect)
    if reason := dialect.bars(prompt).get("model"):
        return _Told("hidden", reason)
    if dialect.context.is_name_only:
        return _Told("name-only", _NAME_ONLY)
    whole, cap = dialect.listed(prompt), dialect.context.description_cap
    ending = f": {capped(whole, cap)}"
    told = _Told("full", None, ending, width(ending), header_text(prompt, "name"))
    if ending[2:] == whole:
        return told
    return told._replace(state="cut", reason=f"{AGENT} cuts a description at {cap:,} characters.")


def _listing(
    settings: ListingSettings, entries: Sequence[Entry], model: str | None
) -> SkillListing:
    budget = settings.budget(model)
    shown, hidden = _shown_and_hidden(entries)
    names = {entry.name for entry in shown}
    own = list(settings.bundled())
    heads = list(_heads(shown, entries, own))
    own = [one for one in own if one.name not in names]
    bundled = sum(len(f"- {one.name}") + one.is_protected * _cost(one) for one in own)
    line_breaks = max(len(shown) + len(own) - 1, 0)
    room = budget.size - bundled - sum(map(width, heads)) - line_breaks
    wanted = sum(_told(entry).size for entry in shown)
    excess = max(wanted - room, 0) if wanted else 0
    lines, listed = [], []
    for entry, head in zip(shown, heads, strict=True):
        told = _told(entry)
        if not told.size or told.size <= room:
            room -= told.size
            lines.append(head + told.ending)
            listed.append(Listed(entry, told.state, width(head) + told.size, told.reason))
        else:
            lines.append(head)
            listed.append(Listed(entry, "name-only", width(head), _NO_ROOM, told.size))
    for one in own:
        if not one.is_protected and _cost(one) <= room:
            room, bundled = room - _cost(one), bundled + _cost(one)
    text = _HEADING + "\n".join(lines) if lines else ""
    unknown = f"{AGENT} does not know {quoted(budget.model)}, and gives it {budget.size:,}."
    notes = {
        _FRESH_USER: excess > 0,
        unknown: budget.is_assumed,
        _WIDE: not text.isascii() and any(_columns(each) == 2 for each in set(text)),
    }
    return SkillListing(
        text,
        listed + hidden,
        budget.size - room,
        budget.size,
        model=budget.model,
        bundled=bundled,
        excess=excess,
        how_to_hide="`disable-model-invocation: true`",
        notes=tuple(note for note, applies in notes.items() if applies),
    )


def _cost(bundled: Bundled) -> int:
    return bundled.description_size and len(": ") + bundled.description_size


def _shown_and_hidden(entries: Sequence[Entry]) -> tuple[list[Entry], list[Listed]]:
    shown, hidden = [], []
    # A hidden file decides its folder's place too, so all are sorted.
    for entry in in_order([e for e in entries if e.file and isinstance(e.dialect, ListedDialect)]):
        if entry.status != "active" and not entry.is_loaded_for_model:
            if entry.is_deliberate and entry.is_blocked:
                hidden.append(Listed(entry, "hidden", 0, entry.reason))
        elif (told := _told(entry)).state == "hidden":
            hidden.append(Listed(entry, "hidden", 0, told.reason))
        elif escaped(entry.name) != entry.name:
            hidden.append(Listed(entry, "hidden", 0, _ODD_NAME))
        else:
            shown.append(entry)
    return shown, hidden


def _heads(shown: list[Entry], entries: Sequence[Entry], own: list[Bundled]) -> Iterator[str]:
    """Yield the start of each line, with the header's `name` if that is plain and calls it."""
    taken = {one.name for one in own} | {
        entry.name
        for entry in entries
        if entry.status == "active"
        and (entry.path or not (entry.name in BUILTIN_ALIASES or entry.name in BUNDLED_NAMES))
    }
    for entry in shown:
        other, prefix = _told(entry).other_name, entry.origin.prefix
        if prefix and section_of(entry) == 4:
            prefix = entry.name.rpartition(":")[0] + ":"
        name = prefixed(prefix, other)
        if (
            other
            and section_of(entry) != 1
            and name not in taken
            and re.fullmatch(r"[\w.:-]+", name)
        ):
            taken.add(name)
            yield f"- {entry.name} ({name})"
        else:
            yield f"- {entry.name}"
