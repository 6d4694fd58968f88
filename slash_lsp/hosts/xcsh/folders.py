"""The folders that xcsh reads."""

from slash_lsp.catalog.walk import Layout
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.shared.omp_family.folders import own_folders
from slash_lsp.hosts.xcsh.edition import AGENT, Edition

ROOT = ".xcsh"
PROVIDER_ROOTS = {
    "native": (ROOT,),
    "claude": (".claude",),
    "agents": (".agent", ".agents"),
    "codex": (".codex",),
    "opencode": (".opencode",),
}
SCRIPT_ROOTS = (ROOT, ".claude", ".codex", ".gemini")
FOLDERS = own_folders(AGENT, ROOT)


def commands_folder(edition: Edition, provider: str) -> Folder:
    layout = Layout(
        AGENT,
        hidden="unless-listed" if edition.negation_unhides else "skipped",
        ignore_files="in-repository" if edition.gitignore_needs_repository else "anywhere",
        follows_folder_links=False,
        skips_node_modules=True,
    )
    if not edition.reads_subfolders:
        layout = layout._replace(depths=range(1))
    lookalikes: tuple[str, ...] = ("command",) if provider in ("native", "claude", "codex") else ()
    if provider == "native":
        lookalikes += ("agent/commands",)  # The layout that is right in home.
    return Folder(ROOT, "commands", "file", layout, lookalikes)


def project_folders(edition: Edition) -> tuple[Folder, ...]:
    of_providers = (
        folder._replace(root=root)
        for provider in edition.providers
        for root in PROVIDER_ROOTS.get(provider, ())
        for folder in (commands_folder(edition, provider), FOLDERS.skills)
    )
    of_scripts = (FOLDERS.custom._replace(root=root) for root in SCRIPT_ROOTS)
    return (*of_providers, FOLDERS.templates, FOLDERS.extensions, *of_scripts)
