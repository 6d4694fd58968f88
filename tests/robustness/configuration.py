"""Manifests, baselines and settings: valid samples, and what must hold for any text in them."""

import contextlib
import copy
import json
import os
from functools import cache, partial, reduce
from operator import getitem
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

import yaml

from slash_lsp.base import limits
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Environment, Scan, is_within
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.diagnostics.suppressions import apply_comments, ignoring_fix
from slash_lsp.hosts.claude import plugins as claude_plugins
from slash_lsp.hosts.codex import plugins as codex_plugins
from slash_lsp.hosts.gemini.plugins import read_extension
from slash_lsp.hosts.opencode.references import References
from slash_lsp.project import queries
from slash_lsp.project.baseline import read_baseline
from slash_lsp.project.settings import load_settings
from tests.robustness.properties import assert_inside, spans_of
from tests.sandbox import REGISTRY, Sandbox

PLUGIN = {"name": "kit", "version": "1", "skills": ["./gone"], "commands": ["./commands"]}
MAPPED = {"x": {"content": "X $0", "allowedTools": ["Read"]}, "y": {"source": "./commands/a.md"}}
ENTRY = {"name": "kit", "source": "./kit", "commands": MAPPED, "dependencies": ["kit"]}
HOOK = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/a.sh", "timeout": 5}
FINDING = {"path": "a", "code": "shadows", "fingerprint": "0", "count": 1}
INSTALLED = {"version": 2, "plugins": {"kit@s": [{"installPath": "kit", "scope": "user"}]}}
SWITCHES = {
    "disabledProviders": ["codex"],
    "disabledExtensions": ["skill:x"],
    "extensions": ["kit"],
    "skills": {"customDirectories": ["kit/skills"], "ignoredSkills": ["x*"]},
}
SKILL = "---\nname: s\ndescription: d\n---\nS"
KIT = {"kit/commands/a.md": "A", "kit/prompts/a.md": "A", "kit/skills/s/SKILL.md": SKILL}


class Setup(NamedTuple):
    """A machine on which a host reads each kind of file that configures it."""

    samples: dict
    """Each file's value, or its lines if it has no structure."""
    commands: dict
    """The first of these is `good`, which no sample mentions."""


SETUPS = {
    "claude": Setup(
        {
            "kit/.claude-plugin/plugin.json": PLUGIN,
            "kit/hooks/hooks.json": {"hooks": {"PreToolUse": [{"matcher": "x", "hooks": [HOOK]}]}},
            "kit/.codex-plugin/plugin.json": PLUGIN,
            "kit/gemini-extension.json": PLUGIN,
            ".claude-plugin/marketplace.json": {
                "name": "s",
                "owner": {"name": "S"},
                "plugins": [ENTRY],
            },
            ".agents/plugins/marketplace.json": {"name": "s", "plugins": [ENTRY]},
            ".claude/settings.json": {
                "permissions": {"allow": ["Bash(ls)"], "additionalDirectories": ["../a"]},
                "enabledPlugins": {"kit@s": True},
                "skillOverrides": {"x": "off"},
            },
            REGISTRY: INSTALLED,
            "~/.claude/plugins/known_marketplaces.json": {
                "s": {"source": {"source": "directory", "path": "."}}
            },
            "baseline.json": {"version": 1, "findings": [FINDING]},
            ".slash-lsp.toml": {
                "host": "claude",
                "baseline": "baseline.json",
                "exclude": ["x/"],
                "commandDirs": ["more"],
                "severity": {"shadows": "off"},
                "ignore": {"y": ["shadows"]},
            },
        },
        {".claude/commands/good.md": "Fine", "more/b.md": "!`make a`"},
    ),
    "codex": Setup(
        {
            "~/.codex/config.toml": {
                "project_root_markers": [".git"],
                "plugins": {"kit@s": {"enabled": True}},
                "skills": {"config": [{"name": "x", "enabled": False}, {"path": "~/y"}]},
            },
            "~/.codex/plugins/cache/s/kit/1/.codex-plugin/plugin.json": PLUGIN,
        },
        {
            ".agents/skills/good/SKILL.md": "---\nname: good\ndescription: d\n---\nFine",
            "~/.codex/plugins/cache/s/kit/1/commands/a.md": "---\ndescription: d\n---\nA",
        },
    ),
    "copilot": Setup(
        {
            ".vscode/settings.json": {
                "chat.promptFilesLocations": {"kit/prompts": True},
                "chat.agentSkillsLocations": {"kit/skills": True},
                "chat.agentFilesLocations": {"kit/agents": True},
                "chat.useCustomizationsInParentRepositories": True,
            },
            ".github/agents/r.agent.md": ["---", "name: r", "user-invocable: true", "---"],
        },
        {".github/prompts/good.prompt.md": "Fine", "kit/prompts/b.prompt.md": "---\nagent: r\n---"},
    ),
    "gemini": Setup(
        {
            ".gemini/settings.json": {"skills": {"enabled": True, "disabled": ["x"]}},
            "~/.gemini/extensions/extension-enablement.json": {"kit": {"overrides": ["!/x/*"]}},
            "~/.gemini/extensions/kit/.gemini-extension-install.json": {
                "type": "link",
                "source": "kit",
            },
            "kit/gemini-extension.json": PLUGIN,
        },
        {".gemini/commands/good.toml": "prompt = 'Fine'"},
    ),
    "omp": Setup(
        {
            "~/.omp/agent/config.yml": {"enabledProviders": ["claude"], "commands": {"a": True}},
            ".omp/config.yml": SWITCHES,
            ".omp/settings.json": {"skills": {"includeSkills": ["*"], "enableClaudeUser": False}},
            "~/.omp/plugins/installed_plugins.json": INSTALLED,
            "~/.omp/plugins/package.json": {"dependencies": {"p": "1"}},
            "~/.omp/plugins/omp-plugins.lock.json": {"plugins": {"p": {"enabled": True}}},
            "~/.omp/plugins/node_modules/p/package.json": {"omp": {"extensions": ["./a.ts"]}},
            "kit/.claude-plugin/plugin.json": PLUGIN,
        },
        {".omp/commands/good.md": "Fine", "~/.omp/plugins/node_modules/p/commands/p.md": "P"},
    ),
    "opencode": Setup(
        {
            "opencode.json": {
                "command": {"c": {"template": "$1 {env:A} {file:kit/commands/a.md}", "agent": "r"}},
                "agent": {"r": {"disable": False}},
                "skills": {"paths": ["kit/skills"]},
            }
        },
        {".opencode/commands/good.md": "Fine"},
    ),
    "pi": Setup(
        {
            ".pi/settings.json": {
                "prompts": ["../kit/commands", "!x*", "-y.md"],
                "packages": [{"source": "../kit", "skills": ["{s,t}"]}, "npm:p", "git:a.b/c/d"],
            },
            "~/.pi/agent/settings.json": {"skills": ["~/skills"], "defaultProjectTrust": "ask"},
            "~/.pi/agent/trust.json": {"/elsewhere": True},
            "kit/package.json": {"pi": {"prompts": ["prompts/**/*.md"], "skills": ["./skills"]}},
            "kit/skills/.gitignore": ["x*/", "!y", "**/z.md"],
        },
        {"~/.pi/agent/prompts/good.md": "Fine"},
    ),
    "xcsh": Setup(
        {"~/.xcsh/agent/config.yml": SWITCHES, REGISTRY: INSTALLED},
        {".xcsh/commands/good.md": "Fine"},
    ),
}
SAMPLES = {
    (host, name): value for host, setup in SETUPS.items() for name, value in setup.samples.items()
}


def serialized(name, value):
    """Write a value in the format that the file's name calls for."""
    if name.endswith(".json"):
        return json.dumps(value, indent=2)
    if name.endswith(".yml"):
        return yaml.safe_dump(value)
    if name.endswith(".toml") and isinstance(value, dict):
        return "".join(f"{_toml(key)} = {_toml(item)}\n" for key, item in value.items())
    return "\n".join(map(str, value)) if isinstance(value, list) else str(value)


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value)


TEXTS = {(host, name): serialized(name, value) for (host, name), value in SAMPLES.items()}


@cache
def _machine(host):
    """Return a sandbox with a host's setup, and the folder that keeps it until the process ends."""
    root = TemporaryDirectory()
    texts = {name: TEXTS[host, name] for name in SETUPS[host].samples}
    box = Sandbox(Path(root.name)).write(texts | SETUPS[host].commands | KIT)
    box.host = host
    return box, root


def _list_inside(root, directory, scandir=os.scandir):
    """A setting may name any folder, and the tests must not walk this machine's."""
    if not is_within(os.path.abspath(directory), root):
        raise FileNotFoundError
    return scandir(directory)


def check_configuration(host, name, content):
    """Return one file's problems and all commands, having checked that it stops no other."""
    box = _machine(host)[0]
    try:
        with mock.patch("os.scandir", partial(_list_inside, str(box.root))):
            snapshot = box.write({name: content}).snapshot()
        assert [view.failures for view in snapshot.views if view.failures] == []
        found = {key: diagnose_file(snapshot, key) for key in snapshot.checked_files()}
        key = file_key(str(box.path(name)))
        problems = found.get(key, [])
        assert_inside(snapshot.files[key].text, spans_of(problems))
        assert len(problems) <= limits.PROBLEMS_PER_FILE
        good = queries.preview(snapshot.views[0], "$good" if host == "codex" else "/good")
        # OpenCode itself fails on every command if its configuration is invalid.
        assert "Fine" in (good.text or "") or (host == "opencode" and good.error and problems)
        commands = queries.commands([snapshot.views[0]], include_inactive=True)
        return problems, [(c.name, c.status) for c in commands if c.path]
    finally:
        box.write({name: TEXTS[host, name]})


def varied(name, sample, script):
    """Return a sample's text after a script of edits, which keep it valid enough to be read.

    In each line, one character picks a value, one picks the edit, and the rest is the new text.
    """
    holder = [copy.deepcopy(sample)]
    for line in (line for line in script.split("\n") if len(line) > 1):
        paths = list(_paths(holder))
        *way, last = paths[ord(line[0]) % len(paths)]
        parent, edit, text = reduce(getitem, way, holder), ord(line[1]) % 5, line[2:]
        if edit == 0:
            whole = serialized(name, holder[0])
            at = ord(line[0]) * len(whole) // 128
            return (whole[:at] + text + whole[at:]).encode("utf-8", "replace")
        if edit == 1 and isinstance(parent, dict):
            parent[text] = parent.pop(last)
        elif edit == 2:
            parent[last] = f"{parent[last]}{text}"
        else:
            parent[last] = text
            with contextlib.suppress(ValueError, RecursionError):
                parent[last] = json.loads(text)
    return serialized(name, holder[0]).encode("utf-8", "replace")


def _paths(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (key,)
            yield from ((key, *path) for path in _paths(value[key]))


def _scan(host, files=None):
    box = _machine(host)[0]
    return Scan(Environment(str(box.project), str(box.home), {"A": "a"}), {}, files or {})


def _check_reader(name, script, read):
    """Run one reader on a varied sample. This is far quicker than a whole scan."""
    path = str(_machine("claude")[0].path(name))
    file = SourceFile(path, varied(name, SAMPLES["claude", name], script))
    scan = _scan("claude", {path: file})
    read(scan, path)
    assert_inside(file.text, spans_of(scan.problems.get(path, [])))


def check_manifest(script):
    def read(scan, path):
        if "gemini" in path:
            assert read_extension(scan, os.path.dirname(path), is_published=True).name
        else:
            plugins = claude_plugins if ".claude-plugin" in path else codex_plugins
            for plugin in plugins.published_plugins(scan, scan.cwd):
                assert plugin.name
                assert plugins is claude_plugins or list(plugins.plugin_sources(plugin))

    names = list(SETUPS["claude"].samples)[:5]
    _check_reader(names[ord(script[:1] or "a") % len(names)], script[1:], read)


def check_baseline(script):
    def read(scan, path):
        assert (read_baseline(scan, path) is None) == (path in scan.problems)

    _check_reader("baseline.json", script, read)


def check_settings(script):
    def read(scan, path):
        assert load_settings(scan, {}).trust_scripts is False

    _check_reader(".slash-lsp.toml", script, read)


def check_scan(script):
    """A whole scan, with any one of the samples varied."""
    host, name = list(SAMPLES)[ord(script[:1] or "a") % len(SAMPLES)]
    check_configuration(host, name, varied(name, SAMPLES[host, name], script[1:]))


def check_references(text):
    """No text from a hidden file, or from outside the project, is filled in."""
    box = _with_secrets()
    for template in (text, f"{{file:{text}}}", f"{{file:kit/{text}.env}}"):
        filled = References(_scan("opencode")).fill(str(box.path("opencode.json")), template)
        assert filled.text.count("§") == template.count("§")


@cache
def _with_secrets():
    return _machine("opencode")[0].write(dict.fromkeys((".env", "kit/.env", "/a", "~/a"), "§"))


def check_suppressions(text):
    view = _claude_view()
    (entry,) = view.catalog.named("good")
    for content in (text, f"---\n# slash-lsp: ignore[{text}]\n---", f"---\n{text}\n---\n{text}"):
        changed = entry._replace(file=SourceFile(entry.file.key, content))
        fix = ignoring_fix(changed, "shadows")
        edits = [edit.span for edit in fix.edits] if fix else []
        assert_inside(content, edits + spans_of(apply_comments(view, changed, [])))


@cache
def _claude_view():
    return _machine("claude")[0].view()
