"""The listing of skills that Codex gives the model."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.entries import Entry, Origin, kept_with_file
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Listed, Lister, SkillListing
from slash_lsp.hosts.codex import AGENT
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
    HOW_TO_HIDE,
    LONGEST_DESCRIPTION,
    as_listed,
    why_unmentionable,
)
from slash_lsp.hosts.codex.roots import CACHED_PLUGIN, listed_place, root_rank, slashed
from slash_lsp.hosts.codex.settings import Configuration, Settings

# The length of each description, all in ASCII.
_BUNDLED = {"imagegen": 570, "openai-docs": 624, "skill-creator": 106, "skill-installer": 225}
_LEVELS = ("system", "admin", "project", "user")
_ROOTS, _SKILLS = "### Skill roots", "### Available skills"
# In bytes, what surrounds the list when its paths are absolute, and when they start with an alias.
_FRAMES, _FRAMES_WITHOUT_DESCRIPTIONS = (451, 294), (437, 280)
_SYSTEM = Origin("skill", "codex", "system", AGENT)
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
    origin: Origin = _SYSTEM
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
    if not scan:
        return partial(_listing, Settings(), {})
    roots = filter(None, (origin.directory for origin in scan.origins))
    return partial(_listing, Configuration(scan).settings, {root: scan.key(root) for root in roots})


def _listing(
    settings: Settings, real_roots: Mapping[str, str], entries: Sequence[Entry], model: str | None
) -> SkillListing:
    model = model or settings.model or DEFAULT_MODEL
    budget = budget_for(model, settings)
    skills, hidden = _sort_out(settings, real_roots, entries)
    frames = _FRAMES_WITHOUT_DESCRIPTIONS if settings.omits_descriptions else _FRAMES
    layouts = list(_layouts(skills, budget, *frames))
    layout = min(layouts, key=_Layout.loss)
    shown, listed, bundled, sizes = [], [], 0, layout.sizes
    rows = zip(skills, layout.paths, layout.lines, layout.kept, sizes, strict=True)
    for skill, path, line, kept, size in rows:
        if kept is not None and skill.origin.level != "system":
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


def _sort_out(
    settings: Settings, real_roots: Mapping[str, str], entries: Sequence[Entry]
) -> tuple[list[_Skill], list[Listed]]:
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
            root, path = listed_place(entry, real_roots)
            key = entry.file.key
            skills.append(_Skill(level, entry.name, key, root, path, text, entry.origin, entry))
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
            yield _Skill(0, name, path, slashed(folder), slashed(path), text)


def _layouts(skills: list[_Skill], budget: int, absolute: int, aliased: int) -> Iterator[_Layout]:
    """Yield the listing with absolute paths, and with aliases if their table fits."""

    def layout(table: list[str], overhead: int, paths: list[str]) -> _Layout:
        lines = [
            Line(byte_size(_line(skill.name, "", path)) + 1, skill.description)
            for skill, path in zip(skills, paths, strict=True)
        ]
        return _Layout(table, overhead, paths, lines, share_out(lines, budget - overhead))

    yield layout([], 0, [skill.path for skill in skills])
    bases = _aliased_folders(skills)
    aliases = {base: f"r{at}" for at, base in enumerate(dict.fromkeys(bases.values()))}
    table = [_ROOTS, *(f"- `{alias}` = `{base}`" for base, alias in aliases.items())]
    size = aliased + sum(byte_size(row) + 1 for row in table)
    if (overhead := max(tokens(size) - tokens(absolute), 0)) < budget:
        paths = [aliases[bases[s.root]] + s.path[len(bases[s.root]) :] for s in skills]
        yield layout(table, overhead, paths)


def _aliased_folders(skills: list[_Skill]) -> dict[str, str]:
    """Map each root to the folder that gets the alias, in the order that Codex numbers them."""
    origins = {skill.root: skill.origin for skill in skills}
    roots = sorted(origins, key=lambda root: (root_rank(origins[root]), root.split("/")))
    plugins = {root: found for root in roots if (found := CACHED_PLUGIN.match(root))}
    counts = Counter(plugins[skill.root][0] for skill in skills if skill.root in plugins)
    # Plugins with one skill each share their marketplace's alias.
    shared = {root: found[1] for root, found in plugins.items() if counts[found[0]] == 1}
    return {root: shared.get(root, root) for root in roots}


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
    if any(skill.origin.is_published for skill in skills):
        yield "A package's paths depend on where it is installed, so the sizes may differ a little."
