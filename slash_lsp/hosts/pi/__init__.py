"""pi 1.11.0. Its prompt templates are the file commands, and a skill is `/skill:name`."""

from slash_lsp.base.problems import Fault
from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import FilePatterns, Folder, Host, MessageSyntax, Release, lazy
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.inclusions import PICKED_PATH
from slash_lsp.prompts.invocations import leading_slash, reader_for

AGENT = "pi"
ROOT = ".pi"
MANIFEST = "package.json"
SKILL_PREFIX = "skill:"
# Any white space ends a template's name. Only a space ends the other kinds.
_READ_TEMPLATE = reader_for(f"/([^{WHITESPACE}]*)[{WHITESPACE}]*")
_READ = leading_slash(" ")
_FLAT = Layout(AGENT, depths=range(1), hidden="skipped")
PROMPTS = Folder(ROOT, "prompts", "file", _FLAT, lookalikes=("commands", "command", "prompt"))
SKILLS = Folder(ROOT, "skills", "skill", Layout(AGENT, SKILL_FILE, hidden="skipped"), ("skill",))
SHARED_SKILLS = SKILLS._replace(root=".agents")
_PACKAGE_MARK = r'"pi"\s*:\s*\{|"pi-package"\s*[],]'
_NOT_QUEUEABLE = Fault(
    "extension-not-queueable",
    "is an extension command, which cannot be queued. Send it as a prompt.",
)

HOST = Host(
    "pi",
    AGENT,
    FilePatterns(
        (PROMPTS, SKILLS, SHARED_SKILLS),
        prompt_files=("pi-editor-*/prompt.md",),
        signs=(ROOT,),
        manifests=(MANIFEST,),
        manifest_marks={MANIFEST: _PACKAGE_MARK},
    ),
    lazy(f"{__name__}.discovery", "PiDiscovery"),
    Route(
        (
            Step("builtin", ("builtin",), _READ, interactive_only=True),
            Step("extension", ("extension",), _READ, refusal_when_queued=_NOT_QUEUEABLE),
            Step("skill", ("skill",), _READ, expands_when_queued=True),
            Step("file", ("file",), _READ_TEMPLATE, expands_when_queued=True),
        ),
        replayed_as_prompts=("extension",),
    ),
    messages=MessageSyntax(PICKED_PATH, attaches=False),
    lister=lazy(f"{__name__}.listing", "lister"),
    writer=lazy(f"{__name__}.writer", "writer_for"),
    release=Release("pi", "1.11.0"),
)
