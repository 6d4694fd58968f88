"""Gemini CLI 0.72.0, in a folder that it trusts."""

import os
import re

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import FilePatterns, Folder, Host, MessageSyntax, Release, lazy
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.inclusions import AT_PATH, in_quotes_if_spaced
from slash_lsp.prompts.invocations import reader_for

AGENT = "Gemini CLI"
ROOT = ".gemini"
MANIFEST = "gemini-extension.json"
COMMANDS = Folder(ROOT, "commands", "file", Layout(AGENT, ".toml"), ("command",), separator=":")
SKILLS = Folder(ROOT, "skills", "skill", Layout(AGENT, SKILL_FILE, depths=range(2)), ("skill",))
SHARED_SKILLS = SKILLS._replace(root=".agents")
_AGENT_LAYOUT = Layout(AGENT, depths=range(1), follows_file_links=False)
AGENTS = Folder(ROOT, "agents", "agent", _AGENT_LAYOUT, lookalikes=("agent",))
_READ = reader_for(f"/[{WHITESPACE}]*([^{WHITESPACE}]*)")


def _spell(path: str) -> str | None:
    if os.name == "nt":
        return in_quotes_if_spaced(path)
    return "@" + re.sub(r"""[ ()\[\]{};|*?$`'"#&<>!~\\,](?<!^~)""", r"\\\g<0>", path)


def _read(written: str) -> str:
    path = re.sub(r"(?::\d++(?::\d++)?(?:-\d++(?::\d++)?)?|#L?\d++(?:-#?L?\d++)?)\Z", "", written)
    return path if os.name == "nt" else re.sub(r"\\(.)", r"\1", path)


_PATHS = AT_PATH._replace(
    pattern=r"""@(?<![\w\\]@)"?((?<=")[^"\n]++(?=")|(?:\\.|[^\s,;!?()\[\]{}"'`])*+)""",
    ignore_file=".geminiignore",
    spell=_spell,
    read=_read,
)

HOST = Host(
    "gemini",
    AGENT,
    FilePatterns(
        (COMMANDS, SKILLS, SHARED_SKILLS, AGENTS),
        prompt_files=("gemini-edit-*/buffer.txt",),
        signs=(ROOT,),
        weak_signs=("GEMINI.md",),
        home_signs=(f"$GEMINI_CLI_HOME/{ROOT}",),
        manifests=(MANIFEST,),
    ),
    lazy(f"{__name__}.discovery", "GeminiDiscovery"),
    Route(
        (
            Step("builtin", ("builtin",), _READ),
            Step("file", ("file",), _READ),
            Step("skill", ("skill",), _READ, interactive_only=True),
        )
    ),
    new_file=(".toml", 'description = "Say what it does"\nprompt = """\n{{args}}\n"""\n'),
    messages=MessageSyntax(_PATHS, searches=True, subagent_prefix="@"),
    lister=lazy(f"{__name__}.listing", "lister"),
    writer=lazy(f"{__name__}.writer", "writer_for"),
    release=Release("gemini", "0.72.0"),
)
