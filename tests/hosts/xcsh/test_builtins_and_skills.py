import json
from pathlib import Path

import pytest

from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.hosts.shared.builtins import read_builtins
from slash_lsp.hosts.xcsh.builtins import BUILTINS
from slash_lsp.index.documents import Document
from slash_lsp.project import queries
from tests.sandbox import REGISTRY, registry

SKILL = "---\ndescription: d\n---\n"


def test_the_table_matches_the_release():
    recorded = json.loads(
        (Path(__file__).parents[2] / "conformance/xcsh-builtins.json").read_text()
    )
    for entry, row in zip(read_builtins("xcsh", BUILTINS), recorded["builtins"], strict=True):
        declared = entry.declaration
        assert (entry.name, list(entry.aliases)) == (row["name"], row["aliases"])
        assert declared.takes_arguments == row["accepts_args"]
        assert [{"name": s.name, "usage": s.usage} for s in declared.subcommands] == row[
            "subcommands"
        ]
        assert row["usage"] in (None, declared.hint)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("/model", "builtin"),
        ("/models", "builtin"),
        ("/model x", "file"),
        ("/plan:x", "builtin"),
        ("/plan\tx", "builtin"),
    ],
)
def test_what_a_built_in_takes(box, text, kind):
    box.write({".xcsh/commands/model.md": "M", ".xcsh/commands/plan:x.md": "P"})
    assert box.expand(text).command.kind == kind


@pytest.mark.parametrize(
    ("host", "name", "says"),
    [
        (
            "xcsh",
            "plan",
            "the built-in `/plan`, not this file: xcsh tries built-ins before file commands",
        ),
        ("xcsh", "plan:x", "the built-in `/plan`"),
        ("xcsh", "status", "only when it is given arguments"),
        ("xcsh", "ext", ".xcsh/extensions/e.ts (extension project)"),
        ("xcsh-17", "review", "the bundled `/review`"),
    ],
)
def test_a_file_is_told_what_takes_its_name(box, host, name, says):
    box.host, path = host, f".claude/commands/{name}.md"
    box.write({path: "Mine", ".xcsh/extensions/e.ts": "pi.registerCommand('ext', {})"})
    (problem,) = box.problems(path)
    assert (problem.code, says in problem.message) == ("shadowed", True), problem.message


def test_subcommands_complete_and_hover(box):
    found = complete([box.view()], Document("/mcp rem", is_chat=True), 8)
    item = found.items[0]
    assert (found.span, (item.label, item.kind, item.detail, item.hint)) == (
        (5, 8),
        ("remove", "subcommand", "Remove a server", "<name> [--scope project|user]"),
    )
    assert complete([box.view()], Document("/mcp add ", is_chat=True), 9) is None
    markdown = hover([box.view()], Document("/fast on"), 2).markdown
    assert "- `off`: Switch it off" in markdown
    assert "Nothing is sent" in markdown


def test_a_skills_message(box):
    text = "---\nname: brew\ndescription: d\n---\n\n$1 <!-- c --> {{\n"
    box.write({".xcsh/skills/x/SKILL.md": text.replace("\n", "\r\n")})
    message = f"$1 <!-- c --> {{{{\n\n---\n\nSkill: {box.path('.xcsh/skills/x/SKILL.md')}"
    assert box.expand("/skill:brew").text == message
    assert box.expand("/skill:brew  'a'  b").text == f"{message}\nUser: 'a'  b"


def test_skill_discovery(box):
    expected = {
        ".xcsh/skills/a/SKILL.md": "active",
        "~/.xcsh/agent/skills/a/SKILL.md": "shadowed",
        "~/.claude/skills/b/SKILL.md": "active",
        ".claude/skills/b/SKILL.md": "shadowed",
        "~/plugins/kit/skills/a/SKILL.md": "active",
        ".codex/skills/c/SKILL.md": "active",
        "~/more/d/SKILL.md": "active",
        ".claude/skills/.hidden/SKILL.md": "not-loaded",
        ".claude/skills/too/deep/SKILL.md": "not-loaded",
        ".claude/skills/case/skill.md": "not-loaded",
    }
    box.write(dict.fromkeys(expected, SKILL))
    box.write(
        {
            ".xcsh/skills/bare/SKILL.md": "B",
            ".claude/skills/off/SKILL.md": "---\nenabled: false\n---\n",
        }
    )
    box.write(
        {
            REGISTRY: registry(kit={}),
            ".gitignore": "*",
            ".xcsh/settings.json": '{"skills": {"customDirectories": ["~/more"]}}',
        }
    )
    assert box.statuses() == expected | {
        ".xcsh/skills/bare/SKILL.md": "not-loaded",
        ".claude/skills/off/SKILL.md": "not-loaded",
    }
    assert box.expand("/skill:kit:a").outcome == "expanded"


@pytest.mark.usefixtures("xcsh_user")
def test_skills_are_found_up_to_the_repository_root(box):
    box.write(
        {
            ".git/HEAD": "",
            ".claude/skills/a/SKILL.md": SKILL,
            "/.claude/skills/b/SKILL.md": SKILL,
            "sub/x": "",
        }
    )
    box.project = box.path("sub")
    assert [c.name for c in queries.commands([box.view()]) if c.kind == "skill"] == ["skill:a"]


ALL_OFF = dict.fromkeys(
    [
        "enablePiUser",
        "enablePiProject",
        "enableClaudeUser",
        "enableClaudeProject",
        "enableCodexUser",
    ],
    False,
)


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ({"skills": {"enabled": False}}, ""),
        ({"skills": {"enableSkillCommands": False}}, ""),
        ({"skills": {"enableClaudeUser": False}}, "c"),
        ({"skills": ALL_OFF}, ""),
        ({"skills": {"ignoredSkills": ["a*"]}}, "c"),
        ({"skills": {"includeSkills": ["a*"]}}, "a"),
        ({"disabledExtensions": ["skill:c"]}, "a"),
        ({"disabledProviders": ["codex"]}, "a"),
    ],
)
def test_skill_settings(box, settings, left):
    box.write(
        dict.fromkeys(
            [
                "~/.claude/skills/a/SKILL.md",
                ".claude/skills/a/SKILL.md",
                ".codex/skills/c/SKILL.md",
            ],
            SKILL,
        )
    )
    box.write({".xcsh/settings.json": json.dumps(settings)})
    assert "".join(c.name[-1] for c in queries.commands([box.view()]) if c.kind == "skill") == left
