"""What pi tells the model of its skills: each one whole, in the order of loading."""

from collections.abc import Sequence
from html import escape

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister, SkillListing
from slash_lsp.hosts.pi import SKILL_PREFIX
from slash_lsp.hosts.shared.tagged_listing import name_and_description, tagged, tagged_listing


def lister(scan: Scan | None) -> Lister:
    return _listing


def _listing(entries: Sequence[Entry], model: str | None) -> SkillListing:
    return tagged_listing(entries, _spell, "`disable-model-invocation: true`")


def _spell(entry: Entry) -> str:
    name, description = entry.name.removeprefix(SKILL_PREFIX), name_and_description(entry)[1]
    return tagged(*map(_escaped, (name, description, entry.path or "")))


def _escaped(text: str) -> str:
    return escape(text).replace("&#x27;", "&apos;")
