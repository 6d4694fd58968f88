"""The skills in the system prompt: all of them, by name, with no budget."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Listed, ListedState, SkillListing
from slash_lsp.formats import javascript
from slash_lsp.prompts.prompt import Prompt


class Form(NamedTuple):
    """How a system prompt writes the listing."""

    entry: str
    whole: str = "<skills>\n{}\n</skills>"
    separator: str = "\n"


WITH_CUSTOM_PROMPT = Form('<skill name="{name}">\n{description}\n</skill>', separator="\n\n")


class SkillLister(NamedTuple):
    form: Form
    tidy: Callable[[str], str]
    describe: Callable[[Entry], tuple[str, str | None]]
    """The description that the model gets, and why that is cut, if it is."""
    how_to_hide: str
    notes: tuple[str, ...] = ()

    def listing(self, entries: Sequence[Entry], model: str | None) -> SkillListing:
        skills = (entry for entry in entries if entry.kind == "skill" and _is_counted(entry))
        rows = [self._row(skill) for skill in sorted(skills, key=_rank)]
        blocks = self.form.separator.join(block for _, block in rows if block)
        text = self.tidy(self.form.whole.format(blocks)) if blocks else ""
        listed = sorted((each for each, _ in rows), key=lambda each: each.state == "hidden")
        used = javascript.length(text)
        return SkillListing(text, listed, used, how_to_hide=self.how_to_hide, notes=self.notes)

    def _row(self, skill: Entry) -> tuple[Listed, str]:
        if skill.status != "active" and not skill.is_loaded_for_model:
            return Listed(skill, "hidden", 0, skill.reason), ""
        assert skill.file, "a skill that is loaded has been read"
        key = (self, skill.dialect, skill.name, skill.origin.provider)
        state, size, reason, block = skill.file.derived(key, partial(self._written, skill))
        return Listed(skill, state, size, reason), block

    def _written(self, skill: Entry) -> tuple[ListedState, int, str | None, str]:
        assert skill.dialect, "a skill is a prompt"
        if reason := skill.dialect.bars(skill.read()).get("model"):
            return "hidden", 0, reason, ""
        description, cut = self.describe(skill)
        block = self.form.entry.format(name=_name(skill), description=description)
        size = javascript.length(self.tidy(block))
        return "cut" if cut else "full", size, cut, block


def written_description(prompt: Prompt) -> str:
    """Return a skill's description. The body does not stand in for a missing one."""
    return prompt.untrimmed("description") or ""


def holds_text(scan: Scan, directories: Iterable[str], name: str) -> bool:
    """Whether a file of this name in any of the directories has something in it."""
    files = (scan.read(os.path.join(directory, name)) for directory in directories)
    return any(file and file.text for file in files)


def _is_counted(skill: Entry) -> bool:
    return skill.status == "active" or (skill.status == "not-loaded" and skill.is_deliberate)


def _name(skill: Entry) -> str:
    return skill.name.removeprefix("skill:")


def _rank(skill: Entry) -> tuple[bytes, bytes]:
    return javascript.code_units(skill.name.lower()), javascript.code_units(skill.name)
