"""The `<skills>` block of Copilot's instructions. It has a budget only with the skill tool on."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from itertools import accumulate
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Listed, Lister, SkillListing
from slash_lsp.formats import javascript
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.copilot.descriptions import LONGEST, MANUAL_KEY, RESERVED_ENDING, without_tags
from slash_lsp.hosts.copilot.settings import DEBUG_LOG, ChatSettings
from slash_lsp.hosts.copilot.tools import TOOLS

_SKILL_TOOL = "github.copilot.chat.skillTool.enabled"
_READER = "read/readFile"
_BUDGET = 15_000
_NAMES_BUDGET = 5_000
# Recorded sizes, less the folder that VS Code is installed in.
_BUNDLED = {
    "project-setup-info-local": 1196,
    "get-search-view-results": 232,
    RESERVED_ENDING: 397,
    "agent-customization": 1104,
    "chronicle": 470,
}
_NO_ROOM = f"The skills up to this one pass {AGENT}'s budget of {_BUDGET:,} characters."
_NO_ROOM_FOR_NAME = f"{_NO_ROOM} The {_NAMES_BUDGET:,} for names alone are used up too."
_SIZES = (
    f"Each skill's path counts towards its size. {AGENT}'s own skills come last, so they take no "
    "room from yours. Those of plugins and other extensions are not counted."
)
_WITH_TOOL = f"The budget comes with `{_SKILL_TOOL}`. Names past it are not counted against it."
_WITHOUT_TOOL = f"An experiment or `{_SKILL_TOOL}` sets a budget of {_BUDGET:,} characters."


class _Offer(NamedTuple):
    """A skill as it is listed if there is room."""

    listed: Listed
    name: str
    text: str


def lister(scan: Scan | None) -> Lister:
    settings = ChatSettings(scan) if scan else None
    has_tool, has_log = (
        bool(settings and settings.is_on(key, default=False)) for key in (_SKILL_TOOL, DEBUG_LOG)
    )
    return partial(_listing, has_tool=has_tool, has_log=has_log)


def _listing(
    entries: Sequence[Entry], _model: str | None, *, has_tool: bool, has_log: bool
) -> SkillListing:
    skills = _by_folder(entries)
    every = [_offer(folder, entry) for folder, entry in skills.items()]
    offers = [offer for offer in every if offer.text]
    is_off = any(entry.status == "not-loaded" for entry in skills.values())
    bundled = {
        name: size
        for name, size in _BUNDLED.items()
        if not is_off and name not in skills and (has_log or name != RESERVED_ENDING)
    }
    sizes = [*(offer.listed.size for offer in offers), *bundled.values()]
    fitting = _count_within(sizes, _BUDGET) if has_tool else len(sizes)
    line, squeezed = _names_only(offers[fitting:], bundled)
    text = "".join(offer.text for offer in offers[:fitting]) + line
    # Its instructions name this tool, and it is replaced throughout once all is measured.
    text = text.replace(f"#tool:{_READER}", f"'{TOOLS[_READER]}'")
    return SkillListing(
        f"<skills>\n{text}</skills>" if text else "",
        [
            *(offer.listed for offer in offers[:fitting]),
            *squeezed,
            *(offer.listed for offer in every if not offer.text),
        ],
        used=sum(sizes[:fitting]),
        budget=_BUDGET if has_tool else None,
        bundled=sum(sizes[len(offers) : fitting]),
        excess=sum(sizes[: len(offers)]) - _BUDGET if squeezed else 0,
        how_to_hide=f"`{MANUAL_KEY}: true`",
        notes=(_WITH_TOOL if has_tool else _WITHOUT_TOOL, _SIZES),
    )


def _by_folder(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Return the first skill of each folder name. Two that are typed alike may both be listed."""
    skills: dict[str, Entry] = {}
    for entry in entries:
        is_found = entry.status != "not-loaded" or entry.is_deliberate
        if entry.kind == "skill" and entry.path and entry.dialect and is_found:
            skills.setdefault(os.path.basename(os.path.dirname(entry.path)), entry)
    return skills


def _offer(folder: str, entry: Entry) -> _Offer:
    is_off = entry.status == "not-loaded"
    description, reason = ("", entry.reason) if is_off else _description(entry)
    if not description:
        return _Offer(Listed(entry, "hidden", 0, reason), "", "")
    name = escape(folder, quote=False)
    text = (
        f"<skill>\n<name>{name}</name>\n<description>{description}</description>\n"
        f"<file>{entry.path}</file>\n</skill>\n"
    )
    listed = Listed(entry, "cut" if reason else "full", javascript.length(text), reason)
    return _Offer(listed, name, text)


@kept_with_file
def _description(entry: Entry) -> tuple[str, str | None]:
    """Return what the model gets of a description, and why that is not all of it."""
    assert entry.dialect, "a skill is a prompt"
    prompt = entry.read()
    if bar := entry.dialect.bars(prompt).get("model"):
        return "", bar
    text, reason = without_tags(prompt), None
    if javascript.length(text) > LONGEST:
        text = javascript.code_units(text[:LONGEST])[: 2 * LONGEST].decode("utf-16-be", "replace")
        reason = f"{AGENT} cuts a description at {LONGEST:,} characters."
    elif text != prompt.untrimmed("description"):
        reason = f"{AGENT} removes everything from a `<` to the next `>`."
    return escape(text, quote=False), reason


def _names_only(offers: Sequence[_Offer], bundled: Iterable[str]) -> tuple[str, list[Listed]]:
    """Return the line that names the skills past the budget, and what becomes of each."""
    if not offers:
        return "", []
    names = [*(offer.name for offer in offers), *bundled]
    sizes = [javascript.length(name) + (len(", ") if at else 0) for at, name in enumerate(names)]
    named = _count_within(sizes, _NAMES_BUDGET)
    squeezed = [
        Listed(whole.entry, "name-only", sizes[at], _NO_ROOM, whole.size - sizes[at])
        if at < named
        else Listed(whole.entry, "omitted", 0, _NO_ROOM_FOR_NAME, whole.size)
        for at, (whole, _, _) in enumerate(offers)
    ]
    shown = ", ".join(offer.name for offer in offers[:named])
    more = f"... and {len(names) - named} more" if named < len(names) else ""
    return f"Additional skills available (invoke by name): {shown}{more}\n", squeezed


def _count_within(sizes: Iterable[int], budget: int) -> int:
    return bisect_right(list(accumulate(sizes)), budget)
