"""What VS Code's Chat offers and runs by itself. The names are those of VS Code 1.139."""

import os

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.project.view import HostView

INPUT_SCHEMES = ("chatSessionInput", "sessions-chat")
PARTICIPANT = "@slash "
"""The extension puts this before a command, so that Chat's own ways of sending reach it."""
_OWN_COMMANDS = """
    agents autoApprove autopilot chronicle clear compact create-agent create-hook
    create-instructions create-prompt create-skill debug disableAutoApprove disableYolo error
    exitAutopilot explain fix fork help hooks init instructions models new newNotebook plan plugins
    prompts rename review search semanticSearch setupTests skills tests tools troubleshoot
    vscode-pet yolo
"""
OWN_COMMANDS = frozenset(_OWN_COMMANDS.split())
_PROMPT_ENDING = ".prompt.md"


def can_send(view: HostView, entry: Entry) -> bool:
    """Whether a command is ours to expand, and gives text, which is all that Chat can send."""
    if view.host.is_vscode_chat:
        return False
    return bool(entry.dialect) or (entry.kind == "custom" and view.settings.trust_scripts)


def is_listed_by_chat(view: HostView, entry: Entry) -> bool:
    """Whether Chat finds this skill itself, and offers it under the same name."""
    if entry.kind != "skill" or view.host.route.spelling(entry) != f"/{entry.name}":
        return False
    folder = os.path.dirname(os.path.dirname(entry.path or ""))
    return not entry.origin.prefix and folder in _skill_folders(view)


def own_names(view: HostView) -> set[str]:
    """Return the names of Chat's commands, and of the prompt files and skills that it reads."""
    if view.host.is_vscode_chat:
        return set(OWN_COMMANDS).union(*(entry.callable_names for entry in view.catalog.entries))
    prompts = view.children(os.path.join(view.environment.cwd, ".github", "prompts"))
    return {
        *OWN_COMMANDS,
        *(c.name.removesuffix(_PROMPT_ENDING) for c in prompts if c.name.endswith(_PROMPT_ENDING)),
        *(
            child.name
            for folder in _skill_folders(view)
            for child in view.children(folder)
            if os.path.exists(os.path.join(folder, child.name, SKILL_FILE))
        ),
    }


def _skill_folders(view: HostView) -> list[str]:
    cwd, home = view.environment.cwd, view.environment.home
    places = ((cwd, (".agents", ".claude", ".github")), (home, (".agents", ".claude", ".copilot")))
    return [os.path.join(base, root, "skills") for base, roots in places for root in roots]
