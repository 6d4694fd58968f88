"""A seventh host in one module. It shouts its files, and fails on those that say so."""

import os

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.catalog.discovery import Discovery
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Layout
from slash_lsp.hosts.base import FilePatterns, Folder, Host
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.invocations import leading_slash
from slash_lsp.prompts.prompt import Prompt

COMMANDS = Folder(".loud", "prompts", "file", Layout("Loud", ".txt"))


def whispers(prompt):
    if (at := prompt.text.find("psst")) >= 0:
        yield Problem("template-drops-text", Span(at, at + 4), "Loud cannot whisper.")


class Loud(Dialect):
    agent = "Loud"
    checks = (whispers,)

    def read(self, text):
        if log := os.environ.get("LOUD_PARSE_LOG"):
            with open(log, "a") as file:
                print(text, file=file)
        return Prompt(text, None, Excerpt(text))

    def expand(self, prompt, call):
        return prompt.text.upper()


DIALECT = Loud()


class LoudDiscovery(Discovery):
    def sources(self):
        origin = Origin("file", "loud", "project", "via Loud")
        yield from COMMANDS.sources(self.scan.absolute(COMMANDS.root), origin)
        if self.scan.exists(self.scan.absolute("fail-in-sources")):
            raise RuntimeError("sources")

    def load(self, source, found):
        if found.parts[-1] == "fail-in-load":
            raise RuntimeError("load")
        yield found.entry(found.parts[-1], source.origin, DIALECT)

    def resolve(self, entries):
        if any(entry.name == "fail-in-resolve" for entry in entries):
            raise RuntimeError("resolve")
        return first_wins(entries, lambda winner, loser: "Loud takes the first.")


HOST = Host(
    "loud",
    "Loud",
    FilePatterns((COMMANDS,), prompt_files=("loud-*.txt",), signs=(COMMANDS.root,)),
    LoudDiscovery,
    Route((Step("file", ("file",), leading_slash(" ")),)),
)
