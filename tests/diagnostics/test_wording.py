"""Names and paths whose meaning depends on the words around them, and advice that must work."""

import json

import pytest

from slash_lsp.base.text import apply_edits
from tests.diagnostics.test_links import AGENT, COMMAND, KIT, SKILL, broken, headed

MANIFEST = {".claude-plugin/plugin.json": '{"name": "kit"}'}


@pytest.fixture
def kit(box):
    box.host = "claude"
    return box.write(KIT | {SKILL: headed("Read `references/style.md`.")})


def severities(box, name, body):
    return [problem.severity for problem in box.write({name: headed(body)}).problems(name)]


@pytest.mark.parametrize("suffix", ["에서", "를", "ก่อน", "を", "से"])
def test_a_word_of_another_script_ends_a_name(kit, suffix):
    assert severities(kit, COMMAND, f"Run /kit:notes{suffix} now.") == []
    kit.write({COMMAND: headed(f"Run /kit:ntoes{suffix} now.")})
    assert kit.marks(COMMAND) == [("dead-reference", "/kit:ntoes")]


@pytest.mark.parametrize("name", ["notesé", "notesệ", "notese\u0301", "щи2", "계획"])
def test_other_names_stay_whole(kit, name):
    kit.write({COMMAND: headed(f"Run /kit:{name} now.")})
    assert kit.marks(COMMAND) == [("dead-reference", f"/kit:{name}")]


def test_a_word_of_another_script_ends_a_path(kit):
    assert severities(kit, SKILL, "See references/style.md를 now.") == []
    kit.write({SKILL: headed("See references/gone.md를 now.")})
    assert kit.marks(SKILL) == [("broken-link", "references/gone.md")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("## References\n\n**Examples:**\n- `references/a.md`: English", []),
        ("**Violations:**\n- `references/v2/style.md`: Nested", []),
        ("## References\n\n**Guides:**\n- `references/a.md`: English", ["warning"]),
        ("**Examples:**\n- `references/style.md`\n- `references/a.md`", ["warning"]),
        ("## References\n\nExamples:\n- `references/api-examples.md`", ["warning"]),
        ("**Examples:**\n- [One](references/a.md)", ["warning"]),
        ("## Final report\n\n```\nPointer: See references/a.md\n```", []),
        ("## Prompt\n\n```\nFirst, read references/a.md\n```", ["warning"]),
        ("## Example\n\n```sh\npython scripts/gone.py\n```", ["warning"]),
        ("See `far:audit` `references/a.md`.", []),
        ("See the `audit` skill → `references/a.md`.", []),
        ("See `kit:notes` `references/a.md`.", ["warning"]),
        ("Use the `audit` skill, and read `references/a.md`.", ["warning"]),
    ],
)
def test_paths_that_are_not_this_skills(kit, body, expected):
    assert severities(kit, SKILL, body) == expected


@pytest.mark.parametrize(("page", "findings"), [("NOTICE.md", 0), ("attribution.md", 1)])
def test_a_page_of_credits_has_anothers_paths(kit, page, findings):
    path = f"kit/skills/notes/{page}"
    kit.write({SKILL: headed(f"See {page}."), path: "Ported from `scripts/Run.py`."})
    assert len(broken(kit, path)) == findings


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("As documented in `references/policy.md`.", "hint"),
        ("Be brief (it is cheaper; see `references/policy.md`).", "hint"),
        ("See `references/policy.md`.", "warning"),
        ("See `skills/notes/SKILL.md`.", "hint"),
        ("First read `skills/notes/SKILL.md`.", "warning"),
    ],
)
def test_a_cited_file_need_not_be_found(kit, body, severity):
    assert severities(kit, AGENT, body) == [severity]


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ('Start this with `subagent_type: "helper"`.', "hint"),
        ('Use `subagent_type: "explore"`, and after it `subagent_type: "kit:helper"`.', "hint"),
        ('Use `subagent_type: "explore"`.', "warning"),
    ],
)
def test_a_subagents_words_for_its_caller(kit, body, severity):
    assert severities(kit, AGENT, body) == [severity]
    assert severities(kit, COMMAND, body) == ["warning"]


@pytest.mark.parametrize(
    ("host", "root", "others", "meant"),
    [
        ("claude", ".claude", {}, "${CLAUDE_SKILL_DIR}/go.sh"),
        (
            "claude",
            ".claude",
            {".claude-plugin/plugin.json": '{"name": "kit", "skills": "./.claude/skills"}'},
            "${CLAUDE_SKILL_DIR}/go.sh",
        ),
        ("codex", ".agents", {}, ".agents/skills/s/go.sh"),
    ],
)
def test_a_script_is_advised_a_path_that_a_shell_finds(box, host, root, others, meant):
    name, box.host = f"{root}/skills/s/SKILL.md", host
    text = f"---\nname: s\ndescription: Goes.\n---\nRun `sh ~/{root}/skills/s/go.sh`.\n"
    box.write({name: text, f"{root}/skills/s/go.sh": "", **others})
    [problem] = box.problems(name)
    fixed = apply_edits(text, problem.fixes[0].edits)
    assert f"`sh {meant}`" in fixed
    assert box.write({name: fixed}).problems(name) == []


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("gap", [" ", "\n  "])
def test_copilot_needs_a_block_for_text_over_several_lines(box, gap, ending):
    name, box.host = ".github/skills/a/SKILL.md", "copilot"
    text = f'---\nname: a\ndescription:{gap}Use for\n  "tidy", or\n  "sort".\n---\nGo\n'
    text = text.replace("\n", ending)
    [problem] = box.write({name: text}).problems(name)
    assert "`>-`" in problem.message
    assert box.write({name: apply_edits(text, problem.fixes[0].edits)}).problems(name) == []


@pytest.mark.parametrize("tools", ["Read, Grep", "[Read, Grep]"])
@pytest.mark.parametrize(("keys", "is_shared"), [({}, True), ({"agents": ["./own/a.md"]}, False)])
def test_gemini_tools_are_not_advised_for_a_file_that_claude_reads(box, tools, keys, is_shared):
    box.host, name = "gemini", "agents/a.md"
    box.write({"gemini-extension.json": '{"name": "kit", "version": "1"}'})
    box.write({".claude-plugin/plugin.json": json.dumps({"name": "kit"} | keys)})
    box.write({name: f"---\nname: a\ndescription: Looks.\ntools: {tools}\n---\nLook.\n"})
    [problem] = box.problems(name)
    assert (problem.severity, "read_file" in problem.message) == ("error", not is_shared)
    assert not (is_shared and problem.fixes)


@pytest.mark.parametrize(
    ("program", "findings"), [("out/guard", 0), ("bin/guard", 1), ("out/guard.sh", 1)]
)
def test_a_hooks_program_that_a_build_makes(box, program, findings):
    hook = {"type": "command", "command": f'"${{CLAUDE_PLUGIN_ROOT}}/{program}"'}
    box.host, hooks = "claude", json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
    box.write(MANIFEST | {".gitignore": "out/\n", "hooks/hooks.json": hooks})
    assert len(box.problems("hooks/hooks.json")) == findings


@pytest.mark.parametrize(
    ("header", "is_lost"),
    [("description: A --- B\ntools: Read", True), ("tools: Read\ndescription: A --- B", False)],
)
def test_an_early_end_says_that_the_tools_are_lost(kit, header, is_lost):
    [problem] = kit.write({AGENT: f"---\n{header}\n---\nHelp.\n"}).problems(AGENT)
    assert ("every tool" in problem.message) == is_lost
