"""xcsh as documented, and its release 17.4.4 as it runs. They share one engine."""

from functools import partial

from slash_lsp.hosts.base import FilePatterns, Host, MessageSyntax, Release, lazy
from slash_lsp.hosts.shared.omp_family.folders import CLAUDE_MANIFESTS
from slash_lsp.hosts.shared.omp_family.routing import make_route
from slash_lsp.hosts.xcsh.edition import AGENT, RELEASE_17, ROOT, Edition
from slash_lsp.pipeline.routing import Step
from slash_lsp.prompts.inclusions import QUOTABLE_PATH
from slash_lsp.prompts.invocations import leading_slash


def _make_host(name: str, edition: Edition, signs: tuple[str, ...] = ()) -> Host:
    discovery = partial(lazy(f"{__name__}.discovery", "begin"), edition)
    prompt_files = ("xcsh-editor-*.md", "*.xcsh.md")
    folders = tuple(edition.folders.in_project())
    patterns = FilePatterns(
        folders, prompt_files=prompt_files, signs=signs, foreign_manifests=CLAUDE_MANIFESTS
    )
    read = leading_slash(edition.name_separators)
    route = make_route(read, Step("skill", ("skill",), read, interactive_only=True))
    return Host(
        name,
        AGENT,
        patterns,
        discovery,
        route,
        writer=lazy(f"{__name__}.writer", "writer_for"),
        reads_others=True,
        is_in_use_from_home=True,
        messages=MessageSyntax(QUOTABLE_PATH, attaches=False),
        lister=partial(lazy(f"{__name__}.listing", "lister"), edition),
    )


# Codex itself does not read `.codex/commands`.
HOST = _make_host("xcsh", Edition(), signs=(ROOT, ".codex/commands"))
HOST_17 = _make_host("xcsh-17", RELEASE_17)._replace(release=Release("xcsh", "17.4.4"))
