"""Gemini CLI's built-ins, and how it renames the commands that clash."""

from collections.abc import Sequence
from itertools import chain, count

from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

_BUILTINS = named_builtins(
    AGENT,
    """about agents auth bug bug-memory chat clear commands compress copy corgi directory docs
    editor export-session extensions footer gemma help hooks ide init mcp memory model oncall
    permissions plan policies privacy profile quit restore resume rewind settings setup-github
    shortcuts skills stats tasks terminal-setup theme tools upgrade vim voice""",
)
# These clash with nothing: they are tried only if no command has the name.
_ALIASES = named_builtins(AGENT, "background bg compact dir exit new statusline summarize usage")


def with_builtins(commands: list[Entry], skills: list[Entry]) -> list[Entry]:
    """Add the built-ins, and give each entry the name that it has in the terminal."""
    menu = _Menu([*_BUILTINS, *skills, *commands])
    # Under `-p` there are no skills to clash with.
    plain = _Menu([*_BUILTINS, *commands])
    aliases = (alias for alias in _ALIASES if alias.name not in menu.owners)
    return [*_BUILTINS, *aliases, *(_settled(e, menu, plain) for e in (*commands, *skills))]


class _Menu:
    """Registers commands in turn. Neither side of a clash keeps the name, unless it is built in."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.owners: dict[str, Entry] = {}
        self._names: dict[int, str] = {}
        self.firsts: dict[str, Entry] = {}
        """The first to want each name."""
        for entry in entries:
            if entry.status == "active":
                self._register(entry)

    def name_of(self, entry: Entry) -> str:
        """Return the last name that it was given. A later command may have taken that over."""
        return self._names[id(entry)]

    def _register(self, entry: Entry) -> None:
        name = entry.name
        # An extension's skill already has its prefix, and makes no other command move.
        if entry.kind == "skill" and entry.origin.package:
            name = self._free(name)
        elif self.firsts.setdefault(name, entry) is not entry:
            name = self._free(_prefix(entry.origin) + name)
            if (owner := self.owners.get(entry.name)) and owner.path:
                self._give(self._free(_prefix(owner.origin) + entry.name), owner)
                del self.owners[entry.name]
        self._give(name, entry)

    def _give(self, name: str, entry: Entry) -> None:
        self.owners[name], self._names[id(entry)] = entry, name

    def _free(self, base: str) -> str:
        candidates = chain([base], (f"{base}{n}" for n in count(1)))
        return next(name for name in candidates if name not in self.owners)


def _prefix(origin: Origin) -> str:
    if origin.kind == "skill":
        return origin.prefix
    if origin.package:
        return f"{origin.package}:"
    return "user." if origin.level == "user" else "workspace."


def _settled(entry: Entry, menu: _Menu, plain: _Menu) -> Entry:
    if entry.status != "active":
        return entry
    name = menu.name_of(entry)
    if (owner := menu.owners.get(name)) is not entry:
        return entry._replace(
            status="shadowed",
            shadowed_by=owner and owner.path,
            reason=f"{AGENT} calls both `/{name}`, and keeps the one that it loads last.",
            is_loaded_for_model=entry.kind == "skill",
        )
    if name == entry.name:
        return entry
    is_built_in = menu.firsts.get(entry.name, entry).kind == "builtin"
    rival = "A built-in command" if is_built_in else "Another command"
    reason = f"{rival} is also called `/{entry.name}`, so {AGENT} calls this one `/{name}`."
    if is_by_skill := plain.owners.get(entry.name) is entry:
        reason = (
            f"A skill is also called `/{entry.name}`, so {AGENT}'s terminal calls this "
            f"command `/{name}`."
        )
    renamed = entry._replace(name=name, former_name=entry.name, reason=reason)
    return renamed._replace(is_renamed_only_interactively=is_by_skill)
