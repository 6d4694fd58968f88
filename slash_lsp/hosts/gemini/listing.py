"""What Gemini CLI tells the model of its skills: each one whole, the weakest folder's first."""

import os
import re
from collections.abc import Sequence
from functools import partial

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister, SkillListing
from slash_lsp.hosts.gemini import SHARED_SKILLS
from slash_lsp.hosts.gemini.settings import SkillSettings
from slash_lsp.hosts.gemini.skills import known_as
from slash_lsp.hosts.shared.tagged_listing import name_and_description, tagged, tagged_listing

_BUNDLED = {"skill-creator": 340, "antigravity-support": 389}
"""The recorded size of each of its own skills."""
_NOTE = "The skills of one folder may swap places from one start to the next."
_SHARED = os.path.join(SHARED_SKILLS.root, SHARED_SKILLS.name)


def lister(scan: Scan | None) -> Lister:
    settings = SkillSettings(scan) if scan else None
    return partial(_listing, [n for n in _BUNDLED if not (settings and settings.why_off(n))])


def _listing(own: list[str], entries: Sequence[Entry], model: str | None) -> SkillListing:
    skills = [entry for entry in entries if entry.kind == "skill" and entry.path]
    # Its search gives a folder's skills in reverse order.
    skills.sort(
        key=lambda entry: os.fsencode(entry.path or "").split(os.sep.encode()), reverse=True
    )
    skills.sort(key=_rank)
    # One that replaces another takes its place.
    loaded = (known_as(entry) for entry in skills if entry.status != "not-loaded")
    places = {name: at for at, name in enumerate(dict.fromkeys((*own, *loaded)))}
    skills.sort(key=lambda entry: places.get(known_as(entry), len(places)))
    replaced = {known_as(entry) for entry in skills if entry.status == "active"}
    bundled = sum(_BUNDLED[name] for name in own if name not in replaced)
    listing = tagged_listing(skills, _spell, "`skills.disabled` in settings.json", bundled)
    return listing._replace(notes=(*listing.notes, _NOTE))


def _rank(entry: Entry) -> tuple[bool, str, bool, bool]:
    origin = entry.origin
    is_shared = (origin.directory or "").endswith(_SHARED)
    return not origin.package, origin.package or "", origin.level == "project", is_shared


def _spell(entry: Entry) -> str:
    description = re.sub(r"\n{3,}", "\n\n", name_and_description(entry)[1])
    return tagged(known_as(entry), description, entry.path or "")
