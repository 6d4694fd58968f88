"""Seeded projects with unsaved buffers: an accepted rename harms nothing, and can be undone."""

import json
import random
import re

import pytest

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import apply_edits
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import is_within
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.edits.rename import rename
from slash_lsp.index.references import project_texts
from slash_lsp.project import queries
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import current_environment, scan_project

NAMES = ("ship", "lint", "users", "pdf", "a1")
PROSE = ("Run {} first", "- {} x", "**{}**", "`{} x`", "{}", "GET {}", "é😀 see {}.", "a{}/b")
QUOTES = ("{}", "'{}'", '"{}"')


def generate(host, choose):
    """Return files whose commands each start with a word of their own."""
    root = {"claude": ".claude", "xcsh": ".xcsh", "opencode": ".opencode", "gemini": ".gemini"}[
        host
    ]
    files, declared = {}, {}

    def prose():
        lines = (choose.choice(PROSE).format("/" + choose.choice(NAMES)) for _ in range(4))
        return choose.choice(("\n", "\r\n")).join((*lines, f"{root}/skills/pdf/run.sh"))

    for number, name in enumerate(NAMES):
        body, kind = f"Body{number}\n{prose()}", choose.choice(("file", "skill", "declared"))
        if kind == "skill" and host != "gemini":
            header = f"name: {choose.choice(QUOTES).format(name)}\ndescription: d"
            files[f"{root}/skills/{name}/SKILL.md"] = f"---\n{header}\n---\n{body}"
        elif kind == "declared" and host == "opencode":
            declared[name] = {"template": body}
        elif host == "gemini":
            files[f"{root}/commands/{name}.toml"] = f"prompt = '''{body}'''"
        else:
            files[f"{root}/commands/{name}.md"] = body
    return files | {"README.md": prose(), "opencode.json": json.dumps({"command": declared})}


class Project:
    def __init__(self, box, host, files, unsaved, package=None):
        self.box, self.host, self.package = box.write(files), host, package
        self.unsaved = {str(box.path(name)): text for name, text in unsaved.items()}

    def snapshot(self):
        held = {key: SourceFile.unsaved(key, text) for key, text in self.unsaved.items()}
        environment = current_environment(self.box.project, self.box.home)
        plan = Plan({"host": self.host}, packages=find_package_files(environment))
        return scan_project(environment, plan, unsaved=held)

    def contents(self):
        paths = (path for path in self.box.project.rglob("*") if path.is_file())
        return {str(path): path.read_bytes().decode() for path in paths} | self.unsaved

    def expansions(self):
        view = self.snapshot().views[0]
        entries = (entry for entry in view.catalog.entries if entry.path)
        return {e.name: queries.preview(view, view.host.route.spelling(e)).text for e in entries}

    def rename(self, old, new):
        snapshot = self.snapshot()
        view = snapshot.view_named(self.host, self.package and str(self.box.path(self.package)))
        target = view.catalog.find_part(old) or view.catalog.named(old)[0]
        texts = list(project_texts(snapshot, view, self.unsaved))
        changes, move, *_ = rename(snapshot, view, target, old, new, texts)
        for key, text in self.contents().items():
            edits = sorted(change.edit for change in changes if change.text.document.key == key)
            if key in self.unsaved:
                self.unsaved[key] = apply_edits(text, edits)
            else:
                self.box.root.joinpath(key).write_bytes(apply_edits(text, edits).encode())
        if move:
            self.box.root.joinpath(move[0]).rename(move[1])
            for key in [key for key in self.unsaved if is_within(key, move[0])]:
                self.unsaved[move[1] + key.removeprefix(move[0])] = self.unsaved.pop(key)


@pytest.mark.parametrize(
    "seed", [*range(5), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(5, 25))]
)
@pytest.mark.parametrize("host", ["claude", "xcsh", "opencode", "gemini"])
def test_a_rename_harms_nothing_and_can_be_undone(box, host, seed):
    choose = random.Random(f"{host} {seed}")
    files = generate(host, choose)
    unsaved = {
        name: f"\n{text}" if name.endswith((".json", ".toml")) else f"{text}\nRun /ship now"
        for name, text in files.items()
        if choose.random() < 0.5
    }
    project = Project(box, host, files, unsaved)
    contents, before = project.contents(), project.expansions()
    old = choose.choice(sorted(before))
    prefix, _, stem = old.rpartition(":")
    new = f"{prefix}:fresh" if prefix else "fresh"
    if taken := [name for name in before if name != old and (":" in name) == bool(prefix)]:
        with pytest.raises(InputError):
            project.rename(old, choose.choice(taken))
    project.rename(old, new)
    assert set(project.expansions()) == set(before) - {old} | {new}
    restored = {
        name.replace("fresh", stem): text.replace("fresh", stem)
        for name, text in project.expansions().items()
    }
    assert restored == before
    snapshot = project.snapshot()
    found = (p for key in snapshot.checked_files() for p in diagnose_file(snapshot, key))
    assert not [problem for problem in found if problem.severity == "error"]
    project.rename(new, old)
    assert project.contents() == contents


def plugin(name, choose):
    """Return a plugin with every kind of part. `{x}` stands for the name of the part `x`."""
    quoted = choose.choice(QUOTES).format
    manifest = {"name": name, "agents": ["./agents/{critic}.md"]}
    hook = {"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/skills/{pdf}/run.sh"'}
    skills = choose.choice(("[{pdf}]", "\n  - {pdf}", f"[{name}:{{pdf}}]"))
    lines = [
        f"Run /{name}:{{pdf}} first",
        f"`/{name}:{{ship}} x`",
        f'subagent_type: "{name}:{{critic}}"',
        "é😀 [a](../skills/{pdf}/SKILL.md#top) [b](../agents/{critic}.md)",
        "`${CLAUDE_PLUGIN_ROOT}/commands/{ship}.md`",
    ]
    body = choose.choice(("\n", "\r\n")).join(choose.sample(lines, len(lines)))
    files = {
        ".claude-plugin/plugin.json": json.dumps(manifest),
        "hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}}),
        "commands/{ship}.md": body,
        "agents/{critic}.md": f"---\nname: {quoted('{critic}')}\ndescription: d\n"
        f"skills: {skills}\n---\n{body}",
        "skills/{pdf}/SKILL.md": f"---\nname: {quoted('{pdf}')}\ndescription: d\ncontext: fork\n"
        f"agent: {name}:{{critic}}\n---\n[a](../../commands/{{ship}}.md) Run `/{{pdf}}`",
        "skills/{pdf}/run.sh": "cat ${CLAUDE_PLUGIN_ROOT}/skills/{pdf}/SKILL.md",
    }
    return {f"{name}/{path}": text for path, text in files.items()}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("old", ["pdf", "ship", "critic"])
def test_a_plugins_part_is_renamed_everywhere_and_its_namesake_nowhere(box, old, seed):
    choose = random.Random(f"{old} {seed}")
    plugins = {name: plugin(name, choose) for name in ("one", "two")}
    chosen = sorted(plugins)[seed]

    def written(new):
        def fill(text, name):
            text = text.replace(f"{{{old}}}", new if name == chosen else old)
            return re.sub(r"\{(pdf|ship|critic)\}", r"\1", text)

        return {
            fill(path, name): fill(text, name)
            for name, files in plugins.items()
            for path, text in files.items()
        }

    project = Project(box, "claude", written(old), {}, package=chosen)
    for was, now in ((old, "fresh"), ("fresh", old)):
        project.rename(f"{chosen}:{was}", now)
        assert project.contents() == {str(box.path(p)): text for p, text in written(now).items()}
