"""The folders, other than `commands`, in a host's own root."""

from typing import NamedTuple

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.base import Folder

SCRIPT_ENDINGS = (".ts", ".js", ".mjs", ".cjs")


class OwnFolders(NamedTuple):
    skills: Folder
    templates: Folder
    extensions: Folder
    custom: Folder


def own_folders(agent: str, root: str) -> OwnFolders:
    skills = Layout(agent, SKILL_FILE, depths=range(1, 2), hidden="skipped")
    templates = Layout(agent, hidden="skipped", follows_folder_links=False)
    modules = tuple(f"*{ending}" for ending in SCRIPT_ENDINGS)
    indexes = tuple(f"index{ending}" for ending in SCRIPT_ENDINGS)
    return OwnFolders(
        Folder(root, "skills", "skill", skills),
        Folder(root, "prompts", "template", templates),
        Folder(root, "extensions", "extension", Layout(agent), scripts=modules),
        Folder(root, "commands", "custom", Layout(agent), scripts=indexes),
    )
