"""xcsh as documented, and its release 17.4.4 as it runs. They share one engine."""

from slash_lsp.catalog.discovery import Discovery
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.base import FilePatterns, Host, Release
from slash_lsp.hosts.shared.omp_family.routing import make_route
from slash_lsp.hosts.xcsh.edition import AGENT, RELEASE_17, ROOT, Edition
from slash_lsp.pipeline.routing import Step
from slash_lsp.prompts.invocations import leading_slash


def _make_host(name: str, edition: Edition, signs: tuple[str, ...] = ()) -> Host:
    def discovery(scan: Scan) -> Discovery:
        from slash_lsp.hosts.xcsh.discovery import begin

        return begin(scan, edition)

    prompt_files = ("xcsh-editor-*.md", "*.xcsh.md")
    folders = tuple(edition.folders.in_project())
    patterns = FilePatterns(folders, prompt_files=prompt_files, signs=signs)
    read = leading_slash(edition.name_separators)
    route = make_route(read, Step("skill", ("skill",), read, interactive_only=True))
    return Host(
        name, AGENT, patterns, discovery, route, reads_others=True, is_in_use_from_home=True
    )


# Codex itself does not read `.codex/commands`.
HOST = _make_host("xcsh", Edition(), signs=(ROOT, ".codex/commands"))
HOST_17 = _make_host("xcsh-17", RELEASE_17)._replace(release=Release("xcsh", "17.4.4"))
