"""What OpenCode tells the model of its skills: each one whole, sorted by name."""

from collections.abc import Sequence
from functools import partial
from html import escape

from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister, SkillListing
from slash_lsp.formats.collation import CollationKey, collation_key
from slash_lsp.hosts.opencode.installation import Installation
from slash_lsp.hosts.opencode.permissions import SkillPermissions
from slash_lsp.hosts.shared.tagged_listing import name_and_description, tagged, tagged_listing

_BUNDLED_NAME, _BUNDLED_SIZE = "customize-opencode", 501
_HOW_TO_HIDE = "`deny` under `permission.skill` in opencode.json"
_NOTE = "Each agent has its own permissions; this is the default agent's listing."


def lister(scan: Scan | None) -> Lister:
    permissions = SkillPermissions(scan, Installation(scan)) if scan else None
    is_denied = permissions and permissions.action(_BUNDLED_NAME)[0] == "deny"
    return partial(_listing, 0 if is_denied else _BUNDLED_SIZE)


def _listing(bundled: int, entries: Sequence[Entry], model: str | None) -> SkillListing:
    skills = sorted((e for e in entries if e.kind == "skill" and e.dialect), key=_order)
    is_replaced = any(e.name == _BUNDLED_NAME and e.status == "active" for e in skills)
    listing = tagged_listing(skills, _spell, _HOW_TO_HIDE, 0 if is_replaced else bundled)
    return listing._replace(notes=(*listing.notes, _NOTE))


@kept_with_file
def _order(entry: Entry) -> CollationKey:
    return collation_key(name_and_description(entry)[0])


def _spell(entry: Entry) -> str:
    location = escape(entry.path or "").replace("&#x27;", "&#39;")
    return tagged(*name_and_description(entry), location)
