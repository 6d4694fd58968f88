"""What the user docs show. A name goes from here only with an upgrade step in CHANGELOG.md."""

import dataclasses
import inspect
import json
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import entry_points
from operator import attrgetter
from typing import get_args, get_type_hints

import pytest

import slash_lsp
from tests.sandbox import script
from tests.server.editor import CHAT, Editor

NAMES = "Command ExpandResult Failure Kind Mode Session Stage Status Workspace __version__"
SIGNATURES = {
    "Workspace": "cwd='.', *, host=None, home=None, trust_scripts=False",
    "Workspace.commands": "self, *, include_inactive=False",
    "Workspace.expand": "self, text, *, interactive=True, expand_prompt_templates=True, "
    "streaming=False, streaming_behavior=None, method='prompt'",
    "Workspace.refresh": "self",
    "Workspace.move": "self, cwd",
    "Workspace.register_extension": "self, name, handler, *, description=''",
    "Workspace.register_custom": "self, name, handler, *, description=''",
    "Session": "workspace, *, send, steer, follow_up",
    "Session.prompt": "self, text, *, streaming_behavior=None, interactive=True, "
    "expand_prompt_templates=True",
    "Session.steer": "self, text",
    "Session.follow_up": "self, text",
    "Session.queue": "self, text, mode='followUp'",
    "Session.replay": "self, *, will_retry=False",
    "Command": "*, name, typed, aliases, kind, status, description, argument_hint, source, "
    "provider, level, path, shadowed_by, intercepted_by, reason",
    "ExpandResult": "*, outcome, text=None, command=None, delivery=None, error=None, stages=(), "
    "warnings=()",
    "Failure": "code, message",
    "Stage": "stage, result, detail",
}
LITERALS = {
    "Kind": "builtin extension custom skill file bundled template",
    "Status": "active shadowed not-loaded",
    "Mode": "steer followUp",
}
HOSTS = "xcsh xcsh-17 claude codex gemini omp opencode pi copilot"
CODES = """
    shadowed shadows not-loaded frontmatter-syntax frontmatter-value template-syntax
    template-drops-text literal-dollar argument-mismatch missing-file portability unknown-command
    not-at-start argument-altered plugin-registry settings unreadable-name limit discovery-failed
    shell-refused accidental-shell not-replaced dead-reference broken-link stray-file
    unused-suppression plugin-manifest ambiguous-host
"""
COMMAND_LINES = """
    list --all --json
    expand /a --json --trace --trust --interactive --expand-prompt-templates
    expand /a --no-interactive --no-expand-prompt-templates
    expand /a --streaming --streaming-behavior steer --method prompt
    expand /a --streaming --streaming-behavior followUp
    expand /a --method steer
    expand /a --method followUp
    expand -
    expand --batch --trust
    check .xcsh .xcsh/commands/a.md --strict --fix --no-home --format text
    check --format json
    check --format github
    check --format sarif
    explain a
    doctor
    compare /a --with claude --with xcsh-17 --json
    init
    new command ship
    new skill ship
"""
COMMAND_KEYS = """
    name typed aliases kind status description argumentHint source provider level path shadowedBy
    interceptedBy reason host
"""
RESULT_KEYS = "outcome text command delivery error stages warnings"
LISTING_KEYS = "host commands warnings"
A = ".xcsh/commands/a.md"


def missing(words, found):
    return sorted(set(words.split()) - set(found))


def pinned_parameters(name):
    return inspect.signature(eval(f"lambda {SIGNATURES[name]}: None")).parameters


def test_the_exported_names():
    assert missing(NAMES, slash_lsp.__all__) == []
    assert all(getattr(slash_lsp, name) for name in slash_lsp.__all__)


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature_only_gains_optional_parameters(name):
    pinned = pinned_parameters(name)
    actual = inspect.signature(attrgetter(name)(slash_lsp)).parameters
    for position, old in enumerate(pinned.values()):
        new = actual[old.name]
        assert old.default in (old.empty, new.default), old.name
        if old.kind is old.POSITIONAL_OR_KEYWORD:
            assert (new.kind, list(actual).index(old.name)) == (old.kind, position)
    assert [p.name for p in actual.values() if p.name not in pinned and p.default is p.empty] == []


@pytest.mark.parametrize("name", ["Command", "ExpandResult", "Failure", "Stage"])
def test_records_are_frozen_dataclasses(name):
    record, pinned = getattr(slash_lsp, name), pinned_parameters(name)
    assert set(pinned) <= {field.name for field in dataclasses.fields(record)}
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(record(**dict.fromkeys(pinned)), next(iter(pinned)), None)


@pytest.mark.parametrize("name", LITERALS)
def test_the_values_of_the_exported_types(name):
    assert missing(LITERALS[name], get_args(getattr(slash_lsp, name))) == []


def test_the_outcomes():
    outcomes = get_args(get_type_hints(slash_lsp.ExpandResult)["outcome"])
    assert missing("expanded passthrough handled not-run error", outcomes) == []


@pytest.mark.parametrize("host", HOSTS.split())
def test_attributes_and_host_names(box, host):
    workspace = slash_lsp.Workspace(host=host)
    assert (workspace.cwd, workspace.host, workspace.warnings) == (str(box.project), host, [])
    session = slash_lsp.Session(workspace, send=print, steer=print, follow_up=print)
    assert (session.workspace, session.streaming, session.queued) == (workspace, False, [])


def test_the_entry_points():
    assert len(entry_points(group="console_scripts", name="slash-lsp")) == 1
    printed = subprocess.check_output([sys.executable, "-m", "slash_lsp", "--version"], text=True)
    assert printed == f"slash-lsp {slash_lsp.__version__}\n"


@pytest.mark.parametrize("line", COMMAND_LINES.strip().splitlines(), ids=str.strip)
def test_subcommands_and_flags(box, cli, line):
    box.write({A: "A"})
    run = cli(*shlex.split(line), "--cwd", ".", "--host", "xcsh", stdin=b'{"text": "/a"}')
    assert run.status == 0, run.err


@pytest.mark.parametrize(
    "line", ["", "--stdio --clientProcessId 1", "serve --stdio --clientProcessId 1 --host claude"]
)
def test_the_ways_to_start_the_server(box, line):
    request = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}
    body = json.dumps({"jsonrpc": "2.0", **request}).encode()
    command = [sys.executable, "-m", "slash_lsp", *line.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        assert server.stdout.readline().startswith(b"Content-Length")
        server.communicate()


def test_the_json_shapes(box, cli):
    box.write({A: "A", ".xcsh/commands/b.md": "{{"})
    listing = json.loads(cli("list", "--json").out)
    assert missing(LISTING_KEYS, listing) == missing(COMMAND_KEYS, listing["commands"][0]) == []
    result = json.loads(cli("expand", "/b", "--json").out)
    assert missing(RESULT_KEYS, result) == missing("code message", result["error"]) == []
    assert missing("stage result detail", result["stages"][0]) == []
    (found,) = json.loads(cli("check", "--format", "json").out)["diagnostics"]
    assert missing("path range severity code message host", found) == []


@pytest.mark.parametrize("level", ["error", "warning", "information", "hint", "off"])
def test_settings_and_codes(box, level):
    severities = "".join(f'{code} = "{level}"\n' for code in CODES.split())
    settings = 'host = "claude"\nalsoCheck = ["codex"]\nchatPatterns = ["*.txt"]\n[severity]\n'
    box.write({".slash-lsp.toml": settings + severities})
    workspace = slash_lsp.Workspace()
    assert (workspace.host, workspace.warnings) == ("claude", [])


async def test_lsp_commands_and_editor_settings(box):
    box.write({A: "A $1", ".xcsh/commands/go/index.mjs": script('return "Ran";')})
    editor = await Editor(box).start(options={"trustScripts": True})
    editor.open(CHAT, "/a x")
    editor.open(A)
    at = {"uri": CHAT, "position": {"line": 0, "character": 1}}
    request = {
        "text": "/a x",
        "interactive": False,
        "expandPromptTemplates": True,
        "streaming": True,
        "streamingBehavior": "steer",
        "method": "prompt",
    }
    queue = {"messages": [{"text": "/a", "mode": "steer"}], "willRetry": True}
    calls = [
        ("slash.list", {"all": True, "uri": CHAT}, LISTING_KEYS),
        ("slash.refresh", {}, LISTING_KEYS),
        ("slash.expand", request, RESULT_KEYS),
        ("slash.expand", at | {"preview": True}, f"{RESULT_KEYS} range version"),
        ("slash.expand", {"uri": editor.uri(A), "file": True}, RESULT_KEYS),
        ("slash.expandInPlace", at, RESULT_KEYS),
        ("slash.preview", {"uri": editor.uri(A)}, RESULT_KEYS),
        ("slash.open", {"path": str(box.path(A))}, ""),
        ("slash.new", {"kind": "skill", "name": "b", "host": "xcsh"}, "uri typed hosts"),
        ("slash.replay", queue, "results restored"),
        ("slash.move", {"cwd": "."}, LISTING_KEYS),
    ]
    try:
        offered = editor.result.capabilities.execute_command_provider.commands
        for command, argument, keys in calls:
            assert command in offered
            assert missing(keys, await editor.run(command, argument) or ()) == [], command
        assert (await editor.run("slash.expand", request))["delivery"] == "steer"
        if shutil.which("node"):
            assert await editor.text_of("/go") == "Ran"
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
