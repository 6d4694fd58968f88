"""Where a file lies, and what lies around it, decide how much its faults matter."""

import json
import os

import pytest

from slash_lsp.base.text import apply_edits

SKILL = "---\nname: x\ndescription: d\n---\n"
PRICED = SKILL + "Plan $ARGUMENTS. It costs $5."
FLAT = ".claude/skills/check_up.md"
KIT = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}


@pytest.fixture
def check(box, cli):
    def findings(files, *arguments):
        box.write(files)
        found = json.loads(cli("check", "--format", "json", *arguments).out)["diagnostics"]
        return [(each["code"], each["severity"]) for each in found]

    return findings


@pytest.mark.parametrize("folder", ["check_up", "check-up"])
def test_a_flat_skill_is_not_moved_onto_its_successor(box, cli, folder):
    box.host, live = "claude", f".claude/skills/{folder}/SKILL.md"
    (problem,) = box.write({FLAT: SKILL + "Old.", live: SKILL + "New."}).problems(FLAT)
    assert (problem.severity, problem.fixes) == ("hint", ())
    assert f"`{folder}/SKILL.md`, which exists" in problem.message
    cli("check", "--fix")
    assert box.path(live).read_text().endswith("New.")
    assert box.path(FLAT).exists()


@pytest.mark.parametrize(
    ("body", "severity", "fixes"),
    [(f"Follow `{FLAT}`.", "hint", 0), ("Use check_up.", "warning", 1)],
)
def test_a_flat_skill_that_is_read_by_its_path(box, body, severity, fixes):
    box.host = "claude"
    (problem,) = box.write({FLAT: SKILL, ".claude/commands/go.md": body}).problems(FLAT)
    assert (problem.severity, len(problem.fixes)) == (severity, fixes)


def test_a_folder_of_flat_skills_is_reported_once(box, cli):
    box.write({f".claude/skills/{name}.md": SKILL + name for name in "abcde"})
    assert cli("check").out.count("[not-loaded]") == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (".claude/skills/x/SKILL.md", [("literal-dollar", "warning")]),
        (".claude/skills/archive/SKILL.md", [("literal-dollar", "warning")]),
        (".claude/skills/x.md", [("not-loaded", "warning")]),
        (".claude/skills/group/x/SKILL.md", [("not-loaded", "warning")]),
        (".claude/skills/group/archive/SKILL.md", [("not-loaded", "warning")]),
        (".claude/skills/_archive/x/SKILL.md", [("not-loaded", "hint")]),
        (".claude/skills/.archived/x/SKILL.md", [("not-loaded", "hint")]),
        (".opencode/skills/_archived/x/SKILL.md", [("literal-dollar", "warning")]),
        ("skills/.archive/x/SKILL.md", []),
        ("skills/_archived/x/SKILL.md", []),
        ("skills/archive/x/SKILL.md", [("literal-dollar", "warning")]),
        ("skills/x/SKILL.md", [("literal-dollar", "warning")]),
        ("skills/gemini/x/SKILL.md", [("literal-dollar", "warning")]),
        ("claude-skills/x/SKILL.md", [("literal-dollar", "warning")]),
        ("codex_skills/x/SKILL.md", [("literal-dollar", "hint")]),
        (".cursor/skills/group/x/SKILL.md", [("literal-dollar", "hint")]),
        (".opencode/plugins/x/SKILL.md", []),
    ],
)
def test_the_text_matters_only_where_the_host_reads_it(check, name, expected):
    assert check({name: PRICED}) == expected


@pytest.mark.parametrize(("folder", "severity"), [("codex", "hint"), ("claude", "warning")])
def test_a_loose_skill_inside_a_package(check, folder, severity):
    files = {f"kit/.{folder}-plugin/plugin.json": '{"name": "kit"}', "kit/more/x/SKILL.md": PRICED}
    assert check(files) == [("literal-dollar", severity)]


def test_a_host_that_is_set_judges_any_loose_skill(check):
    files = {"codex_skills/x/SKILL.md": PRICED}
    assert check(files, "--host", "claude") == [("literal-dollar", "warning")]


def test_what_yaml_cuts_is_lost_on_every_agent(check):
    files = {"codex_skills/x/SKILL.md": "---\nname: x\ndescription: Close bug #12 fast\n---\nGo."}
    assert check(files) == [("frontmatter-value", "warning")]


@pytest.mark.parametrize(("text", "findings"), [("[lint]\nwidth = 80", 0), ('prompt = "Go."', 1)])
def test_a_tools_settings_are_no_command(check, text, findings):
    assert len(check({".claude/commands/tool.toml": text})) == findings


@pytest.mark.parametrize(("folder", "findings"), [(".claude/skills/x", 0), ("x", 1)])
def test_a_project_that_came_with_a_skill(check, folder, findings):
    files = {f"{folder}/SKILL.md": SKILL, f"{folder}/.claude/commands/go.md": "Do ${ARGUMENTS}."}
    assert len(check(files)) == findings


def test_copies_of_a_plugins_commands_are_reported_once(box, cli):
    files = {name: f"Log {name} in ${{CLAUDE_PLUGIN_DATA}}/log." for name in "ab"}
    box.write({f".claude/commands/{name}.md": text for name, text in files.items()})
    assert cli("check").out.count("Name a folder to write to") == 1
    box.write({**KIT, **{f"kit/commands/{name}.md": text for name, text in files.items()}})
    report = cli("check").out
    assert report.count("[not-replaced]") == 1
    assert "This copies kit/commands/a.md" in report.replace(os.sep, "/")


@pytest.mark.parametrize(
    ("body", "original", "severity"),
    [
        ("Take the branch from `$ARGUMENTS`.", "x", "hint"),
        ("Take the branch from `$ARGUMENTS`.", "y", "warning"),
        ("Run `git log $ARGUMENTS`.", "x", "warning"),
    ],
)
def test_arguments_as_a_noun_in_a_plugins_skill(check, body, original, severity):
    names = (".agents/skills/x/SKILL.md", f"kit/skills/{original}/SKILL.md")
    files = {**KIT, ".codex/config.toml": "", **dict.fromkeys(names, SKILL + body)}
    assert check(files) == [("not-replaced", severity)]


@pytest.mark.parametrize(("name", "severity"), [("CLAUDE_SESSION_ID", "hint"), ("ID", "warning")])
def test_a_variable_that_a_hook_exports(check, name, severity):
    files = {
        ".claude/commands/go.md": "Run `lock $CLAUDE_SESSION_ID`.",
        ".claude/hooks/start.sh": f'echo "export {name}=$1" >> "$CLAUDE_ENV_FILE"',
    }
    assert check(files) == [("not-replaced", severity)]


def test_sources_that_count_on_the_plugin_root(box):
    name = ".claude-plugin/marketplace.json"
    plugins = [{"name": each, "source": f"./{each}"} for each in ("a", "b", "gone")]
    shop = {"name": "s", "owner": {"name": "o"}, "metadata": {"pluginRoot": "./all"}}
    text = json.dumps({**shop, "plugins": plugins})
    box.write({name: text, "all/a/commands/x.md": "X", "all/b/commands/x.md": "X"})
    rooted, missing = box.problems(name)
    assert "There is no folder `./gone`" in missing.message
    box.write({name: apply_edits(text, rooted.fixes[0].edits)})
    assert [problem.message for problem in box.problems(name)] == [missing.message]
