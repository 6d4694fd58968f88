"""oh-my-pi 18.3.4."""

from slash_lsp.hosts.base import FilePatterns, Host, MessageSyntax, Release, lazy
from slash_lsp.hosts.omp.folders import AGENT, FOLDERS, ROOT
from slash_lsp.hosts.omp.routing import MENTION, ROUTE
from slash_lsp.hosts.shared.omp_family.folders import CLAUDE_MANIFESTS

_discovery = lazy(f"{__name__}.discovery", "OmpDiscovery")
_PATTERNS = FilePatterns(
    tuple(FOLDERS.in_project()),
    prompt_files=("omp-editor-*.md", "*.omp.md"),
    signs=(ROOT,),
    foreign_manifests=CLAUDE_MANIFESTS,
)
HOST = Host(
    "omp",
    AGENT,
    _PATTERNS,
    _discovery,
    ROUTE,
    writer=lazy(f"{__name__}.writer", "writer_for"),
    release=Release("omp", "18.3.4"),
    reads_others=True,
    messages=MessageSyntax(MENTION),
    lister=lazy(f"{__name__}.listing", "lister"),
)
