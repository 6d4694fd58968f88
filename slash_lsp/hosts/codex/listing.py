"""The listing of skills that Codex gives the model."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Listed, Lister, SkillListing
from slash_lsp.hosts.codex import AGENT, OWN_SKILLS, SHARED_SKILLS
from slash_lsp.hosts.codex.budget import (
    DEFAULT_MODEL,
    Line,
    budget_for,
    byte_size,
    known_model,
    share_out,
    tokens,
)
from slash_lsp.hosts.codex.dialect import (
    CONVERTED_PREFIX,
    HOW_TO_HIDE,
    LONGEST_DESCRIPTION,
    as_listed,
    why_unmentionable,
)
from slash_lsp.hosts.codex.settings import Configuration, Settings

# The length of each description, all in ASCII.
_BUNDLED = {"imagegen": 570, "openai-docs": 624, "skill-creator": 106, "skill-installer": 225}
_LEVELS = ("system", "admin", "project", "user")
_ROOTS, _SKILLS = "### Skill roots", "### Available skills"
# In bytes, what surrounds the list when its paths are absolute, and when they start with an alias.
_ABSOLUTE_FRAME, _ALIASED_FRAME = 451, 294
_CACHED = re.compile(r"(.*/plugins/cache/[^/]+)/[^/]+/[^/]+")
_NO_DESCRIPTIONS = (
    f"{AGENT} lists no descriptions, so the model chooses a skill by its name. "
    "`features.omit_skill_descriptions = false` in config.toml lists them."
)


class _Skill(NamedTuple):
    level: int
    name: str
    key: str
    root: str
    """The folder of skills that it is in, with forward slashes."""
    path: str
    description: str
    entry: Entry | None = None


class _Layout(NamedTuple):
    """The listing with one way of writing the paths."""

    table: list[str]
    overhead: int
    paths: list[str]
    lines: list[Line]
    kept: Sequence[int | None]

    @property
    def sizes(self) -> list[int]:
        pairs = zip(self.lines, self.kept, strict=True)
        return [0 if kept is None else line.cost(kept) for line, kept in pairs]

    def loss(self) -> tuple[int, int, int]:
        characters = sum(filter(None, self.kept))
        return self.kept.count(None), -characters, self.overhead + sum(self.sizes)


def lister(scan: Scan | None) -> Lister:
    return partial(_listing, Configuration(scan).settings if scan else Settings())


def _listing(settings: Settings, entries: Sequence[Entry], model: str | None) -> SkillListing:
    model = model or settings.model or DEFAULT_MODEL
    budget = budget_for(model, settings)
    skills, hidden = _sort_out(settings, entries)
    layouts = list(_layouts(skills, budget, settings))
    layout = min(layouts, key=_Layout.loss)
    shown, listed, bundled, sizes = [], [], 0, layout.sizes
    rows = zip(skills, layout.paths, layout.lines, layout.kept, sizes, strict=True)
    for skill, path, line, kept, size in rows:
        if kept is not None and _LEVELS[skill.level] != "system":
            shown.append(_line(skill.name, skill.description[:kept], path))
        if skill.entry:
            listed.append(_listed(skill.entry, line, kept, size))
        else:
            bundled += size
    listed.sort(key=lambda each: each.state == "omitted")
    wanted = min(each.overhead + sum(line.cost() for line in each.lines) for each in layouts)
    return SkillListing(
        "\n".join((*layout.table, _SKILLS, *shown)) if skills else "",
        [*listed, *hidden],
        used=layout.overhead + sum(sizes),
        budget=budget,
        unit="tokens",
        model=model,
        bundled=bundled,
        excess=max(wanted - budget, 0),
        how_to_hide=HOW_TO_HIDE,
        notes=tuple(_notes(settings, model, skills)),
    )


def _sort_out(settings: Settings, entries: Sequence[Entry]) -> tuple[list[_Skill], list[Listed]]:
    """Return the skills that compete for room, in order, and those that are hidden."""
    skills, hidden = [], []
    for entry in entries:
        if entry.kind != "skill" or not entry.file or not entry.dialect or entry.origin.failure:
            continue
        # The model is told even of a skill that no mention can reach.
        if entry.status == "not-loaded" and entry.reason != why_unmentionable(entry.name):
            if entry.is_deliberate:
                hidden.append(Listed(entry, "hidden", 0, entry.reason))
        elif bar := _bar(entry):
            hidden.append(Listed(entry, "hidden", 0, bar))
        else:
            level = _LEVELS.index(entry.origin.level or "user")
            text = "" if settings.omits_descriptions else as_listed(entry.description)
            skills.append(_Skill(level, entry.name, entry.file.key, *_place(entry), text, entry))
    if settings.lists_skills and not any(entry.origin.level == "system" for entry in entries):
        skills += _bundled(settings)
    return sorted(skills, key=lambda skill: skill[:3]), hidden


@kept_with_file
def _bar(entry: Entry) -> str | None:
    return entry.dialect.bars(entry.read()).get("model") if entry.dialect else None


def _bundled(settings: Settings) -> Iterator[_Skill]:
    """Yield stand-ins for the skills that Codex unpacks when it first starts."""
    folder = settings.bundled_folder
    for name, length in _BUNDLED.items():
        path = os.path.join(folder, name, "SKILL.md")
        if not settings.why_off(name, path, "system"):
            text = "" if settings.omits_descriptions else "x" * length
            yield _Skill(0, name, path, _slashed(folder), _slashed(path), text)


def _place(entry: Entry) -> tuple[str, str]:
    """Return a skill's root and path, as they will be once its package is installed."""
    origin, path = entry.origin, _slashed(entry.path or "")
    root = _slashed(origin.directory or os.path.dirname(path))
    rest = path[len(root) :]
    if origin.is_published:
        plugin = f"{OWN_SKILLS.root}/plugins/cache/marketplace/{origin.package}/local"
        root = f"~/{plugin if origin.package else SHARED_SKILLS.root}/skills"
    if origin.prefix.endswith(CONVERTED_PREFIX) and (cached := _CACHED.match(root + rest)):
        root = f"{cached[0]}/.codex-plugin/migrated-command-skills"
        rest = f"/{entry.name.rpartition(':')[2]}/SKILL.md"
    return root, root + rest


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _layouts(skills: list[_Skill], budget: int, settings: Settings) -> Iterator[_Layout]:
    """Yield the listing with absolute paths, and with aliases if their table fits."""

    def layout(table: list[str], overhead: int, paths: list[str]) -> _Layout:
        lines = [
            Line(byte_size(_line(skill.name, "", path)) + 1, skill.description)
            for skill, path in zip(skills, paths, strict=True)
        ]
        return _Layout(table, overhead, paths, lines, share_out(lines, budget - overhead))

    yield layout([], 0, [skill.path for skill in skills])
    bases = _aliased_folders(skills, _slashed(settings.home))
    aliases = {base: f"r{at}" for at, base in enumerate(dict.fromkeys(bases.values()))}
    table = [_ROOTS, *(f"- `{alias}` = `{base}`" for base, alias in aliases.items())]
    size = _ALIASED_FRAME + sum(byte_size(row) + 1 for row in table)
    if (overhead := max(tokens(size) - tokens(_ABSOLUTE_FRAME), 0)) < budget:
        paths = [aliases[bases[s.root]] + s.path[len(bases[s.root]) :] for s in skills]
        yield layout(table, overhead, paths)


def _aliased_folders(skills: list[_Skill], home: str) -> dict[str, str]:
    """Map each root to the folder that gets the alias, in the order that Codex numbers them."""
    cached = lru_cache(maxsize=None)(_CACHED.match)
    counts = Counter(plugin[0] for skill in skills if (plugin := cached(skill.root)))

    def rank(root: str) -> tuple[int, int, list[str]]:
        level = levels[root]
        if cached(root):
            return 4, 0, root.split("/")
        if level == "project":
            is_shared = root.endswith(f"/{SHARED_SKILLS.root}/{SHARED_SKILLS.name}")
            return (5, len(root), []) if is_shared else (0, -len(root), [])
        return 1 + ("user", "system", "admin").index(level), root != f"{home}/skills", []

    def base(root: str) -> str:
        # Plugins with one skill each share their marketplace's alias.
        return plugin[1] if (plugin := cached(root)) and counts[plugin[0]] == 1 else root

    levels = {skill.root: _LEVELS[skill.level] for skill in skills}
    return {root: base(root) for root in sorted(levels, key=rank)}


def _line(name: str, description: str, path: str) -> str:
    return f"- {name}: {description}{' ' if description else ''}(file: {path})"


def _listed(entry: Entry, line: Line, kept: int | None, size: int) -> Listed:
    missing = line.cost() - size
    if kept is None:
        return Listed(entry, "omitted", 0, "The listing has no room left for its name.", missing)
    if not line.description:
        return Listed(entry, "name-only", size, _NO_DESCRIPTIONS)
    if not kept:
        return Listed(entry, "name-only", size, "There is no room for its description.", missing)
    if missing:
        reason = f"There is room for only {kept:,} of its {len(line.description):,} characters."
        return Listed(entry, "cut", size, reason, missing)
    if line.description != entry.description:
        reason = f"{AGENT} cuts a description at {LONGEST_DESCRIPTION:,} characters."
        return Listed(entry, "cut", size, reason)
    return Listed(entry, "full", size)


def _notes(settings: Settings, model: str, skills: list[_Skill]) -> Iterator[str]:
    if settings.omits_descriptions:
        yield _NO_DESCRIPTIONS
    if not settings.budget and not known_model(model):
        yield f"{AGENT} does not know {quoted(model, 80)}, and gives it its usual budget."
    if any(skill.entry and skill.entry.origin.is_published for skill in skills):
        yield "A package's paths depend on where it is installed, so the sizes may differ a little."
