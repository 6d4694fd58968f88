"""How much room Claude Code gives the listing of skills, and how much its own skills take."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from slash_lsp.catalog.scan import Scan
from slash_lsp.formats import javascript
from slash_lsp.hosts.claude import DESCRIPTION_CAP
from slash_lsp.hosts.claude.settings import denies_skills, merged, read_settings, setting

_ALIASES = {"default": "opus", "best": "opus", "opusplan": "sonnet"}
_LATEST = {
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_RETIRED = r"claude-opus-4(-[01]|-20250514|-1-20250805)?"
_OLDER = r"claude-(3-|(opus|sonnet|haiku)-4(?!-[7-9]))"
_NEWER = r"claude-(opus-(4-[78]|5)|(sonnet|haiku|fable)-5|mythos)"
_SMALL_WINDOW, _LARGE_WINDOW = 200_000, 1_000_000
_DESCRIPTION_SIZES = {
    "dataviz": 1436,
    "update-config": 690,
    "keybindings-help": 228,
    "code-review": 1060,
    "simplify": 176,
    "fewer-permission-prompts": 163,
    "loop": 336,
    "claude-api": 1172,
    "workflow-authoring": 230,
    "run": 361,
    "plugin-authoring": 255,
    "init": 59,
    "security-review": 71,
}
_LINE_BREAKS = {"claude-api": (104, 817)}
"""Where a description has them. They take no room."""
_UNPROTECTED = ("init", "security-review")
BUNDLED_NAMES = frozenset(_DESCRIPTION_SIZES)


class Bundled(NamedTuple):
    """One of the agent's own entries."""

    name: str
    description_size: int
    is_protected: bool
    """Whether it keeps its description past the budget."""


class Budget(NamedTuple):
    model: str
    size: int
    is_assumed: bool
    """Whether it is that of a model which the agent does not know."""


class ListingSettings:
    """The settings and variables that bear on the listing as a whole."""

    def __init__(self, scan: Scan | None) -> None:
        self._files = [values for _, values in read_settings(scan)] if scan else []
        self._variables: Mapping[str, Any] = {
            **(scan.variables if scan else {}),
            **merged(self._files, "env"),
        }

    def budget(self, asked: str | None) -> Budget:
        model = self._model(asked)
        name = model.lower()
        is_older = bool(re.search(_OLDER, name))
        is_known = is_older or bool(re.search(_NEWER, name))
        is_large = not is_older or "[1m]" in name
        is_large = is_large and not self._is_set("CLAUDE_CODE_DISABLE_1M_CONTEXT")
        window = 0 if is_known else self._number("CLAUDE_CODE_MAX_CONTEXT_TOKENS")
        if fixed := self._number("SLASH_COMMAND_TOOL_CHAR_BUDGET"):
            return Budget(model, max(fixed, 1), is_assumed=False)
        tokens = window if window > 0 else _LARGE_WINDOW if is_large else _SMALL_WINDOW
        characters_per_token = 4 if is_older else 3
        fraction = setting(self._files, "skillListingBudgetFraction", 0.01)
        size = max(math.floor(tokens * characters_per_token * fraction), 1)
        return Budget(model, size, is_assumed=not is_known and window <= 0)

    def bundled(self) -> Iterator[Bundled]:
        cap = int(setting(self._files, "skillListingMaxDescChars", DESCRIPTION_CAP))
        overrides = merged(self._files, "skillOverrides")
        for name in self._bundled_names():
            if overrides.get(name) == "name-only":
                yield Bundled(name, 0, is_protected=True)
            elif overrides.get(name) not in ("off", "user-invocable-only"):
                size = min(_DESCRIPTION_SIZES[name], cap)
                size -= sum(at < size - 1 for at in _LINE_BREAKS.get(name, ()))
                yield Bundled(name, size, name not in _UNPROTECTED)

    def _bundled_names(self) -> list[str]:
        if denies_skills(self._files):
            return []
        is_off = setting(self._files, "disableBundledSkills", default=False)
        if is_off or self._is_set("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"):
            return ["plugin-authoring"]
        has_workflows = not setting(self._files, "disableWorkflows", default=False)
        return [n for n in _DESCRIPTION_SIZES if has_workflows or n != "workflow-authoring"]

    def _model(self, asked: str | None) -> str:
        """Return the model that is used, with its alias resolved."""
        chosen = asked or self._text("ANTHROPIC_MODEL") or setting(self._files, "model", "")
        if chosen.strip().lower() in ("", "default"):
            chosen = self._text("ANTHROPIC_DEFAULT_MODEL") or "default"
        name, suffix, _ = chosen.strip().lower().partition("[1m]")
        family = "opus" if re.fullmatch(_RETIRED, name) else _ALIASES.get(name, name)
        if family not in _LATEST:
            return chosen.strip()
        model = self._text(f"ANTHROPIC_DEFAULT_{family.upper()}_MODEL") or _LATEST[family]
        return model.removesuffix(suffix) + suffix

    def _text(self, variable: str) -> str:
        value = self._variables.get(variable)
        return str(value).strip() if isinstance(value, str | int | float) else ""

    def _is_set(self, variable: str) -> bool:
        return self._text(variable).lower() in ("1", "1.0", "true", "yes", "on")

    def _number(self, variable: str) -> int:
        number = javascript.to_number(self._text(variable))
        return int(number) if math.isfinite(number) else 0
