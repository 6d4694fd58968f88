"""The folders that omp reads."""

from slash_lsp.catalog.walk import Layout
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.shared.omp_family.folders import own_folders

AGENT = "omp"
ROOT = ".omp"
FOLDERS = own_folders(AGENT, ROOT)
PROVIDER_ROOTS = {
    "native": (ROOT,),
    "omp-plugins": (),
    "claude": (".claude",),
    "claude-plugins": (),
    "agents": (".agent", ".agents"),
    "codex": (".codex",),
    "opencode": (".opencode",),
    "github": (".github",),
}
"""Each provider, strongest first, with its folders in a project."""
SCRIPT_ROOTS = (ROOT, ".claude", ".codex", ".gemini")

_NESTED = Layout(
    AGENT,
    hidden="skipped",
    ignore_files="sparing",
    follows_folder_links=False,
    skips_node_modules=True,
)
_FLAT = Folder(ROOT, "commands", "file", _NESTED._replace(depths=range(1)))
COMMANDS = {
    # `agent/commands` is the layout that is right in home.
    "native": _FLAT._replace(lookalikes=("command", "agent/commands")),
    "omp-plugins": _FLAT,
    "claude": _FLAT._replace(layout=_NESTED, lookalikes=("command",)),
    "claude-plugins": _FLAT,
    "agents": _FLAT,
    "codex": _FLAT._replace(lookalikes=("command",)),
    "opencode": _FLAT,
}
"""The providers that have commands as well as skills."""

PROJECT_FOLDERS = (
    *(
        folder._replace(root=root, marks_project=provider != "github")
        for provider, roots in PROVIDER_ROOTS.items()
        for root in roots
        for folder in (COMMANDS.get(provider), FOLDERS.skills)
        if folder
    ),
    FOLDERS.templates,
    FOLDERS.extensions,
    *(FOLDERS.custom._replace(root=root) for root in SCRIPT_ROOTS),
)
