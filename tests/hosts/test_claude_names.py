"""What `check` says about Claude Code's rules for names and settings. The cases hold the rules."""

import json

import pytest

SKILL = ".claude/skills/a/SKILL.md"
SETTINGS = ".claude/settings.json"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}


@pytest.fixture(autouse=True)
def _claude(box):
    box.host = "claude"


def named(name, *keys):
    return "\n".join(("---", f"name: {name}", "description: Does it", *keys, "---", "Text."))


def messages(box, name):
    return [problem.message for problem in box.problems(name)]


def test_a_command_beats_a_skills_second_name(box):
    box.write({SKILL: named("ship"), ".claude/commands/ship.md": "Ship"})
    assert box.expand("/ship").text == "Ship"
    assert box.marks(SKILL) == [("shadowed", "ship")]
    assert box.marks(".claude/commands/ship.md") == []


def test_a_second_name_that_a_built_in_keeps(box):
    box.write({SKILL: named("init")})
    assert messages(box, SKILL) == [
        "`/init` runs the built-in `/init`, not this file. Call it as `/a`, or change this `name`."
    ]


@pytest.mark.parametrize(
    "text", [named("review"), named("2024"), named("x:y"), named("init", "user-invocable: false")]
)
def test_a_second_name_that_works_or_is_never_typed_is_quiet(box, text):
    assert box.write({SKILL: text}).marks(SKILL) == []


def test_variants_in_a_collection_may_share_a_name(box):
    box.write({"pdf/a/SKILL.md": named("pdf"), "pdf/b/SKILL.md": named("pdf")})
    box.write({"pdf/c/SKILL.md": named("init")})
    assert box.marks("pdf/b/SKILL.md") == []
    assert box.marks("pdf/c/SKILL.md") == [("shadowed", "init")]


def test_a_skill_for_the_model_may_have_a_built_ins_name(box):
    path = ".claude/skills/plan/SKILL.md"
    box.write({path: named("plan", "user-invocable: false")})
    assert (box.marks(path), box.expand("/plan").command.kind) == ([], "builtin")


def test_a_plugins_name_with_a_prefix_of_its_own(box):
    box.write(PLUGIN | {"commands/git/pr.md": named("git:pr")})
    assert messages(box, "commands/git/pr.md") == [
        "`/git:pr` calls nothing: Claude Code puts its own prefix before this `name`, and shows "
        "`/kit:git:git:pr`. Keep only the last part."
    ]


@pytest.mark.parametrize("name", ["pr", "open", "kit:git:pr", "init"])
def test_a_plugins_name_that_works_with_its_prefix_is_quiet(box, name):
    box.write(PLUGIN | {"commands/git/pr.md": named(name)})
    assert box.marks("commands/git/pr.md") == []


def test_a_workflow_with_a_built_ins_name(box):
    path = ".claude/workflows/a.js"
    box.write({path: "export const meta = {name: 'plan', description: 'Plans'}"})
    assert messages(box, path) == ["Claude Code keeps `/plan` for a built-in. Rename this."]


@pytest.mark.parametrize(
    ("settings", "mark", "cause"),
    [
        ({"cleanupPeriodDays": "ten"}, "cleanupPeriodDays", "must be a whole number above 0, so"),
        ({"deny": 1, "permissions": {"deny": "Bash"}}, "deny", "`permissions.deny` must be a list"),
        ({"defaultShell": "zsh"}, "defaultShell", "must be `bash` or `powershell`, so"),
        ({"hooks": {"PreToolUse": "x"}}, '"x"', "An event needs a list"),
    ],
)
def test_a_value_that_loses_the_settings_file(box, settings, mark, cause):
    box.write({SKILL: named("a"), SETTINGS: json.dumps(settings)})
    (message,) = messages(box, SETTINGS)
    assert box.marks(SETTINGS) == [("settings", mark)]
    assert cause in message
    assert message.endswith("Claude Code ignores this whole file.")
