"""xcsh as documented. Where its documentation is silent, it follows release 17.4.4."""

from collections.abc import Iterator
from functools import partial

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import Host
from slash_lsp.hosts.xcsh.arguments import split_words
from slash_lsp.hosts.xcsh.builtins import BUILTINS
from slash_lsp.hosts.xcsh.commands import file_commands, prompt_templates
from slash_lsp.hosts.xcsh.edition import AGENT, Edition
from slash_lsp.hosts.xcsh.installation import Installation
from slash_lsp.hosts.xcsh.scripts import custom_commands, extension_commands
from slash_lsp.hosts.xcsh.skills import skills
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import leading_slash


def _discover(edition: Edition, scan: Scan) -> Iterator[Entry]:
    installation = Installation(scan, edition)
    yield from BUILTINS
    for load in (skills, extension_commands, custom_commands, file_commands, prompt_templates):
        yield from scan.isolated(load.__name__, partial(load, installation))


def make_host(name: str, edition: Edition, signs: tuple[str, ...] = ()) -> Host:
    read = leading_slash(edition.name_separators)
    steps = (
        Step("builtin", ("builtin",), leading_slash(WHITESPACE + ":"), interactive_only=True),
        Step("skill", ("skill",), read, interactive_only=True),
        Step("extension", ("extension",), read),
        Step("custom", ("custom",), read, passes_on=True, split=split_words),
        Step("file", ("file", "bundled"), read, passes_on=True),
        Step("template", ("template",), read),
    )
    folders: tuple[str, ...] = (".xcsh", ".claude", ".codex")
    if "agents" in edition.providers:
        folders += (".agent", ".agents", ".opencode")
    prompt_files = ("xcsh-editor-*.md", "*.xcsh.md")
    return Host(
        name, AGENT, partial(_discover, edition), Route(steps), folders, signs, prompt_files
    )


HOST = make_host("xcsh", Edition(), signs=(".xcsh",))
