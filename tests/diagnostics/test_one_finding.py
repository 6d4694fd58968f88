"""A fault that shows in many places, or to several hosts, is reported once."""

import json

import pytest

from slash_lsp.base.text import apply_edits

MANIFEST = {".claude-plugin/plugin.json": '{"name": "kit"}'}
SKILL = "skills/notes/SKILL.md"


def headed(body):
    return f"---\nname: notes\ndescription: Does notes.\n---\n{body}\n"


def test_a_plugin_at_the_root_is_told_to_use_its_own_root(box):
    box.host = "claude"
    box.write(MANIFEST | {"scripts/a.js": "", "commands/go.md": "Run `node scripts/a.js`."})
    (problem,) = box.problems("commands/go.md")
    assert "Write `${CLAUDE_PLUGIN_ROOT}/scripts/a.js`" in problem.message


def test_two_hosts_of_a_plugin_report_a_path_once(box):
    box.host = None
    box.write(MANIFEST | {".codex-plugin/plugin.json": '{"name": "kit", "skills": "./skills/"}'})
    body = "Run `bash ~/.claude/skills/notes/scripts/a.sh`."
    box.write({"skills/notes/scripts/a.sh": "", SKILL: headed(body)})
    assert [problem.code for problem in box.problems(SKILL)] == ["broken-link"]


@pytest.mark.parametrize(("files", "count"), [({}, 1), ({"skills/notes/guides/c.md": "C"}, 2)])
def test_a_missing_folder_is_one_fault(box, files, count):
    box.host = "claude"
    box.write(MANIFEST | files | {SKILL: headed("[x](guides/setup.md)\n[y](guides/usage.md)")})
    assert len(box.problems(SKILL)) == count


@pytest.mark.parametrize(("links", "findings"), [(3, 3), (5, 1)])
def test_many_broken_links_in_a_folder(box, links, findings):
    box.host = "gemini"
    names = [f".gemini/skills/s{number}/SKILL.md" for number in range(links)]
    box.write({name: {"symlink": f"../gone{at}.md"} for at, name in enumerate(names)})
    found = [problem for name in names for problem in box.problems(name)]
    assert len(found) == findings
    assert ("has 4 more" in found[0].message) == (findings == 1)


@pytest.mark.parametrize(
    ("template", "codes"), [("{file:commands/go.md}", []), ("Other", ["shadowed"])]
)
def test_an_opencode_command_that_includes_its_file(box, template, codes):
    box.host, config = "opencode", ".opencode/opencode.json"
    declared = json.dumps({"command": {"go": {"template": template}}})
    box.write({config: declared, ".opencode/commands/go.md": "Go."})
    assert [problem.code for problem in box.problems(config)] == codes
    assert bool(box.problems(".opencode/commands/go.md")) == bool(codes)


def test_names_without_the_plugins_prefix_are_one_hint(box):
    box.host, text = "claude", "Run `/build-it`.\nThen run `/ship-it`."
    box.write(MANIFEST | {f"commands/{name}.md": "Do." for name in ("build-it", "ship-it")})
    (problem,) = box.write({"commands/go.md": text}).problems("commands/go.md")
    fixed = apply_edits(text, problem.fixes[0].edits)
    assert fixed == "Run `/kit:build-it`.\nThen run `/kit:ship-it`."


def test_a_script_keeps_its_parameters_beside_all_the_arguments(box):
    box.host, name = "claude", ".claude/commands/a.md"
    script = '```bash\n#!/bin/bash\nOWNER="$1"\n```'
    box.write({name: f"---\nargument-hint: <pr> <note>\n---\nReview $ARGUMENTS.\n\n{script}"})
    assert [problem.code for problem in box.problems(name)] == ["literal-dollar"]


@pytest.mark.parametrize(
    ("hint", "body", "code"),
    [
        ("PR or URL", "Plan. " * 300 + '\n```bash\n#!/bin/bash\nA="$1"\n```', "literal-dollar"),
        ("<name> <goal>", "```text\nName: $1\nGoal: $2\n```", "argument-mismatch"),
        ("<topic> [source]", '```html\n<div class="kpi">$0</div>\n```', "literal-dollar"),
        ("<name> <goal>", "Use $ARGUMENTS.\n\n## Arguments with `$1`, `$2`", "literal-dollar"),
        ("<name> <goal>", "Use $ARGUMENTS.\n\n- Positional ($1, $2)?", "literal-dollar"),
        ("<old> <new>", "Given $ARGUMENTS:\n\nCompare $1, $2.", "argument-mismatch"),
    ],
    ids=["script", "text", "page", "heading", "list", "pair"],
)
def test_whose_parameter_a_block_holds(box, hint, body, code):
    box.host, name = "claude", ".claude/commands/a.md"
    box.write({name: f"---\nargument-hint: {hint}\n---\n{body}"})
    assert [problem.code for problem in box.problems(name)] == [code]


def test_a_name_that_suits_one_host_is_not_respelled_for_another(box):
    box.host = None
    box.write({".codex-plugin/plugin.json": '{"name": "kit", "skills": "./skills/"}'})
    other = headed("Ship.").replace("notes", "ship-it")
    box.write({SKILL: headed("Then run `/ship-it`."), "skills/ship-it/SKILL.md": other})
    assert [problem.code for problem in box.problems(SKILL)] == ["dead-reference"]
    assert box.write(MANIFEST).problems(SKILL) == []


def test_a_skill_that_is_named_by_its_path(box):
    box.host, agent = "claude", "agents/helper.md"
    text = "---\nname: helper\ndescription: Helps.\nskills: team/notes\n---\nHelp."
    (problem,) = box.write(MANIFEST | {SKILL: headed("Note."), agent: text}).problems(agent)
    assert "Did you mean `kit:notes`?" in problem.message


@pytest.mark.parametrize(("between", "count"), [(", ", 1), ("\r\n", 1), ("\r\n\r\n", 3)])
def test_a_list_of_missing_files_is_one_finding(box, between, count):
    links = between.join(f"[{name}](README-{name}.md)" for name in ("fr", "es", "de"))
    name = ".claude/skills/a/SKILL.md"
    box.write({name: f"---\ndescription: A\n---\n{links}"})
    assert [problem.code for problem in box.problems(name)] == ["broken-link"] * count


@pytest.mark.parametrize(("name", "count"), [("/kit:ship", 0), ("/kit:gone", 1)])
def test_a_command_that_one_of_a_skills_hosts_has(box, name, count):
    box.host = None
    box.write(MANIFEST | {"gemini-extension.json": '{"name": "kit", "version": "1.0.0"}'})
    box.write({"commands/ship.md": "Ship.", SKILL: headed(f"Then run `{name}`.")})
    assert [problem.code for problem in box.problems(SKILL)] == ["dead-reference"] * count


def test_another_agents_inclusions_are_one_finding_of_each_kind(box):
    box.host, name = "gemini", ".gemini/commands/a.toml"
    text = "prompt = '''\n!`date`\n!`pwd`\nRead @a/b.md and @c/d.md\n'''"
    shell, files = box.write({name: text}).problems(name)
    fixed = apply_edits(text, [*shell.fixes[0].edits, *files.fixes[0].edits])
    assert "!{date}\n!{pwd}\nRead @{a/b.md} and @{c/d.md}" in fixed


GEMINI = {"gemini-extension.json": '{"name": "kit", "version": "1.0.0"}'}


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("Run `sh ${CLAUDE_PLUGIN_ROOT}/a.sh`.\n\nThen `sh ${CLAUDE_PLUGIN_ROOT}/a.sh -v`.", 1),
        ("Run `sh $CLAUDE_PLUGIN_ROOT/a.sh`.", 2),
    ],
)
def test_a_variable_that_two_hosts_leave_is_one_finding(box, body, count):
    box.write(MANIFEST | GEMINI | {".codex-plugin/plugin.json": '{"name": "kit"}', "a.sh": ""})
    assert [p.code for p in box.write({SKILL: headed(body)}).problems(SKILL)] == [
        "not-replaced"
    ] * count


def test_a_subagent_for_claude_is_dropped_by_gemini_once(box):
    text = "---\nname: a\ndescription: d\ntools: [Read]\ncolor: blue\n---\nGo"
    (problem,) = box.write(MANIFEST | GEMINI | {"agents/a.md": text}).problems("agents/a.md")
    assert "Move its subagents to another folder" in problem.message


@pytest.mark.parametrize(("folder", "codes"), [("group/notes", []), ("notes", ["dead-reference"])])
def test_a_skill_that_is_filed_too_deep_is_reported_in_its_own_file(box, folder, codes):
    agent = ".claude/agents/a.md"
    box.write({f".claude/skills/{folder}/SKILL.md": headed("Go")})
    box.write({agent: "---\nname: a\ndescription: d\nskills: [group/notes]\n---\nGo"})
    assert [problem.code for problem in box.problems(agent)] == codes


@pytest.mark.parametrize(("present", "count"), [(0, 1), (9, 3)])
def test_a_marketplace_that_has_moved_is_one_fault(box, present, count):
    name, plugins = ".claude-plugin/marketplace.json", [f"p{n}" for n in range(12)]
    listed = [{"name": each, "source": f"./{each}"} for each in plugins]
    box.write({name: json.dumps({"name": "shop", "owner": {"name": "Me"}, "plugins": listed})})
    box.write({f"{each}/commands/a.md": "Go" for each in plugins[:present]})
    assert [problem.severity for problem in box.problems(name)] == ["error"] * count


def test_a_source_below_the_plugins_root_is_not_taken_for_moved(box):
    name, listed = ".claude-plugin/marketplace.json", [{"name": n, "source": n} for n in "abcdefg"]
    shop = {"name": "shop", "owner": {"name": "Me"}, "metadata": {"pluginRoot": "./all"}}
    box.write({f"all/{each}/commands/a.md": "Go" for each in "bcdefg"})
    (problem,) = box.write({name: json.dumps(shop | {"plugins": listed})}).problems(name)
    assert problem.message.startswith("There is no folder `./all/a`.")


def test_a_key_that_many_files_misspell_is_shown_once(box, cli):
    box.write({f".claude/commands/{n}.md": f"---\nallowedTools: Read\n---\n{n}" for n in "abcde"})
    out = cli("check").out
    assert (out.count("[frontmatter-value]"), "4 other files" in out) == (1, True)


@pytest.mark.parametrize(
    ("body", "folder", "is_warned"),
    [
        ("`awk '{s+=$1}'`", ".codex-plugin", True),
        ("`awk '{s+=$1}'`", "notes", False),
        ("It costs $1 a day.", ".codex-plugin", False),
    ],
)
def test_an_escape_that_another_host_would_keep(box, body, folder, is_warned):
    box.write(MANIFEST | {f"{folder}/plugin.json": '{"name": "kit"}', SKILL: headed(body)})
    (problem,) = box.problems(SKILL)
    assert ("Codex reads this file too" in problem.message) == is_warned
