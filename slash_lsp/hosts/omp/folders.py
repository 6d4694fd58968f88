"""The folders that omp reads."""

from slash_lsp.catalog.walk import Layout
from slash_lsp.hosts.shared.omp_family.folders import make_folders

AGENT = "omp"
ROOT = ".omp"
_NESTED = Layout(
    AGENT,
    hidden="skipped",
    ignore_files="sparing",
    follows_folder_links=False,
    skips_node_modules=True,
)
_PROVIDERS = ("native", "omp-plugins", "claude", "claude-plugins", "agents", "codex", "opencode")
_FLAT = dict.fromkeys(_PROVIDERS, _NESTED._replace(depths=range(1)))
FOLDERS = make_folders(AGENT, ROOT, {**_FLAT, "claude": _NESTED, "github": None})
