"""What a maintainer would leave alone is a hint, and the real fault beside it stays a warning."""

import json

import pytest

OWN, LOOSE, PACKED = ".claude/skills/x/SKILL.md", "skills/x/SKILL.md", "kit/skills/x/SKILL.md"
COMMAND, AGENT = "kit/commands/go.md", "kit/agents/lead.md"
MANIFEST = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
QUERY = "```js\ndb.query('SELECT a FROM b WHERE id = $1', [id])\n```"
FUNCTION = '```sh\nsay() { echo "$1"; }\n```'
FREE_SPACE = "Clean $ARGUMENTS.\n```sh\ndf | awk '{s+=$4}'\n```"


@pytest.fixture(autouse=True)
def _claude(box):
    box.host = "claude"
    box.write(MANIFEST)


def headed(body="Go.", lines=""):
    return f"---\ndescription: d\n{lines}\n---\n{body}\n"


def severities(box, name, text):
    return [problem.severity for problem in box.write({name: text}).problems(name)]


@pytest.mark.parametrize(
    ("name", "text", "severity"),
    [
        (OWN, headed(QUERY), "hint"),
        (OWN, headed("```yaml\nto: $1\n```"), "hint"),
        (OWN, headed(QUERY, "argument-hint: <a> <b> <c>") + "Use $ARGUMENTS.", "warning"),
        (COMMAND, headed(QUERY), "warning"),
        (OWN, headed("It costs $2 a day."), "warning"),
        (PACKED, headed("It costs $2 a day."), "warning"),
        (PACKED, headed("Plan. " * 300 + "Stop at $2 unless told."), "warning"),
        (LOOSE, headed("It costs $2 a day."), "hint"),
        (LOOSE, headed("```sh\nperl -pe 's/(a)b/$1/' log\n```"), "hint"),
        (LOOSE, headed("Run `awk '{s+=$1}' log`."), "warning"),
        (PACKED, headed(FUNCTION), "hint"),
        (PACKED, headed(FUNCTION, "disable-model-invocation: true"), "warning"),
        (COMMAND, headed(FREE_SPACE, "argument-hint: '[--all] | [--none]'"), "hint"),
        (COMMAND, headed(FUNCTION, "argument-hint: '[--all|--none]'"), "warning"),
        (COMMAND, headed(FREE_SPACE, "argument-hint: '[--for <reason>]'"), "warning"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_number_that_only_illustrates_a_skill_is_a_hint(box, name, text, severity):
    assert severities(box, name, text) == [severity]


@pytest.mark.parametrize(("more", "is_lost"), [("", True), ("Do $ARGUMENTS.\n", False)])
def test_a_stray_number_is_said_to_take_the_place_of_the_request(box, more, is_lost):
    name = ".claude/commands/go.md"
    [problem] = box.write({name: headed(more + FUNCTION)}).problems(name)
    assert ("drops the rest" in problem.message) == is_lost
    assert ("login" not in box.expand("/go fix the login").text) == is_lost


def test_a_pair_of_prices_is_not_renumbered(box):
    box.write({COMMAND: headed("The rate is $1/$5 per unit.")})
    assert [code for code, _ in box.marks(COMMAND)] == ["literal-dollar"]


@pytest.mark.parametrize(
    ("name", "text", "severity"),
    [
        (AGENT, headed("You give advice.", "tools: []"), "hint"),
        (AGENT, headed("1. Run the tests.", "tools: []"), "warning"),
        (AGENT, headed("Look with Grep.", "tools: []"), "warning"),
        (AGENT, headed(lines="tool_access: [Read]"), "warning"),
        (COMMAND, headed(lines="tool_access: [Bash]"), "hint"),
        (COMMAND, headed(lines="allow_tools: [Bash]"), "warning"),
        (AGENT, headed(lines="permissionMode: plan\nmcp_servers: [a]"), "hint"),
        (".claude/agents/a.md", headed(lines="name: a\nmcp_servers: [a]"), "warning"),
        (AGENT, "# Style guide\n\nBe brief.", "hint"),
        (AGENT, "# Style expert\n\nKnows the guide", "warning"),
        (LOOSE, headed(lines="name: security-review"), "hint"),
        (OWN, headed(lines="name: security-review"), "warning"),
    ],
)
def test_a_header_that_may_be_meant_is_a_hint(box, name, text, severity):
    assert severities(box, name, text) == [severity]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("It is replaced with ${CLAUDE_PLUGIN_ROOT}", []), ("cd ${CLAUDE_PLUGIN_ROOT}", ["warning"])],
)
def test_a_variable_may_only_be_spoken_of(box, body, expected):
    assert severities(box, OWN, headed(body)) == expected


@pytest.mark.parametrize(("plugin", "severity"), [("kit", "hint"), ("other", "warning")])
def test_a_command_may_be_in_anothers_plugin_of_the_same_name(box, plugin, severity):
    text = headed(f"```\n/plugin install {plugin}@theirs\n```\n\nRun `/kit:measure`.")
    assert severities(box, PACKED, text) == [severity]


def test_two_skills_of_one_name_in_a_plugin_are_explained_by_that(box):
    box.write({"kit/.claude-plugin/plugin.json": '{"name": "kit", "skills": ["./a/x", "./b/x"]}'})
    box.write({"kit/a/x/SKILL.md": headed("One."), "kit/b/x/SKILL.md": headed("Two.")})
    [problem] = box.problems("kit/b/x/SKILL.md")
    assert "in one plugin" in problem.message


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        (LOOSE, "See [terms](../common/terms.md).", ["hint"]),
        (LOOSE, "See [it](../gone/SKILL.md).", ["warning"]),
        (LOOSE, "See [terms](common/terms.md).", ["warning"]),
        (PACKED, "See [terms](../common/terms.md).", ["warning"]),
        (LOOSE, "**Files created:**\n- [map](./map.json)", []),
        (LOOSE, "**Files:**\n- [map](./map.json)", ["warning"]),
        (LOOSE, "See `/other:tdd` `references/a.md`.", []),
        (LOOSE, "After `/other:tdd`, see `references/a.md`.", ["warning"]),
        (COMMAND, "It has rules that it will follow: `references/rules.md`.", []),
        (COMMAND, "Follow `references/rules.md`.", ["warning"]),
        (COMMAND, "Run `sh ${KIT_PLUGIN_ROOT}/tests/all.sh`, then `sh bin/tidy.sh`.", []),
        (COMMAND, "Import `${CLAUDE_PLUGIN_ROOT}/scripts/sum.js`.", []),
        (COMMAND, "Run `node ${CLAUDE_PLUGIN_ROOT}/scripts/sum.js`.", ["warning"]),
        (COMMAND, "On OpenCode, run `sh ~/.config/opencode/plugins/kit/bin/tidy.sh`.", []),
        (COMMAND, "Run `sh ~/.config/opencode/plugins/kit/bin/tidy.sh`.", ["warning"]),
        (COMMAND, "On Claude Code, run `sh ~/.claude/plugins/kit/bin/tidy.sh`.", ["warning"]),
        (COMMAND, 'Start it with `subagent_type: "fork"`.', []),
        (COMMAND, "```sh\nbash tests/all.sh\nbash bin/tidy.sh\n```", ["hint"]),
        (COMMAND, "```sh\nbash tests/yours.sh\nbash bin/tidy.sh\n```", ["warning"]),
    ],
)
def test_a_path_needs_evidence_that_the_model_will_want_it(box, name, body, expected):
    box.write({"kit/references/rules.md": "", "kit/tests/all.sh": "", "kit/bin/tidy.sh": ""})
    box.write({"kit/scripts/sum.ts": ""})
    assert severities(box, name, headed(body)) == expected


@pytest.mark.parametrize(("page", "expected"), [("llms-full.md", []), ("full.md", ["warning"])])
def test_a_sites_digest_for_models_is_not_the_authors(box, page, expected):
    box.write({LOOSE: headed(f"Read `references/{page}`."), "skills/x/references/a.md": "A"})
    assert severities(box, f"skills/x/references/{page}", "[a](./a.md), [b](./b.md)") == expected


@pytest.mark.parametrize(
    ("name", "source", "severity"),
    [("x", "github", "hint"), ("x", "local", "warning"), ("y", "github", "warning")],
)
def test_a_fetched_skills_dead_link_is_a_hint(box, name, source, severity):
    lock = {"skills": {name: {"source": "some/where", "sourceType": source}}}
    box.write({"skills-lock.json": json.dumps(lock)})
    assert severities(box, OWN, headed("See [terms](references/terms.md).")) == [severity]


@pytest.mark.parametrize(("name", "severity"), [("x", "hint"), ("y", "warning")])
def test_a_spare_copy_of_a_skill_that_loads_is_a_hint(box, name, severity):
    box.write({OWN: headed()})
    assert severities(box, f".claude/skills/old/{name}/SKILL.md", headed()) == [severity]


@pytest.mark.parametrize(
    ("body", "expected"), [("Take a goal (`$ARGUMENTS`).", []), ("Take `$ARGUMENTS`.", ["warning"])]
)
def test_a_placeholder_that_only_labels_words_may_stay_unfilled(box, body, expected):
    box.host = "codex"
    assert severities(box, ".agents/skills/x/SKILL.md", headed(body, "name: x")) == expected


def test_a_dangling_symbolic_link_is_not_called_a_slip_in_case(box):
    box.write({OWN: headed("Read `references/a.md`."), ".claude/skills/x/references/b.md": "B"})
    box.write({".claude/skills/x/references/a.md": {"symlink": "../gone.md"}})
    [problem] = box.problems(OWN)
    assert "symbolic link" in problem.message
    assert not problem.fixes


@pytest.mark.parametrize(
    ("plugin", "meant"), [("one/pad", "a.py"), ("one", "${CLAUDE_PLUGIN_ROOT}/pad/a.py")]
)
def test_advice_for_a_skill_that_is_a_plugin_works_when_it_is_copied(box, plugin, meant):
    manifest = {"name": "one", "skills": "./" if plugin == "one/pad" else "./pad"}
    box.write({f"{plugin}/.claude-plugin/plugin.json": json.dumps(manifest), "one/pad/a.py": ""})
    box.write({"one/pad/SKILL.md": headed("Run `python ~/.claude/skills/pad/a.py`.")})
    [problem] = box.problems("one/pad/SKILL.md")
    assert f"Write `{meant}`." in problem.message


@pytest.mark.parametrize("folder", ["archived", ".claude/worktrees/try", "benchmark/results"])
def test_a_copy_that_is_set_aside_is_not_checked(box, cli, folder):
    text = headed("See [terms](references/terms.md).")
    box.write({LOOSE: text, f"{folder}/y/SKILL.md": text})
    assert cli("check").out.count("[broken-link]") == 1


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("me/skills/x/SKILL.md", headed("Now: !`make all`"), "shell-refused"),
        ("me/skills/x/SKILL.md", headed(lines="argument-hint: [a] [b]"), "frontmatter-syntax"),
        ("me/plugins/p/commands/a.md", "Run `sh ~/.claude/plugins/p/a.sh`.", "broken-link"),
    ],
)
def test_a_copy_of_the_authors_home_goes_by_its_settings(box, name, text, code):
    box.write({"me/plugins/p/.claude-plugin/plugin.json": '{"name": "p"}', "me/plugins/p/a.sh": ""})
    assert [found for found, _ in box.write({name: text}).marks(name)] == [code]
    box.write({"me/settings.json": '{"permissions": {"allow": ["Bash(make:*)"]}}'})
    assert box.marks(name) == []


def test_two_folders_that_clash_throughout_are_one_finding(box, cli):
    for name in "abcde":
        box.write(
            {f".claude/skills/{name}/SKILL.md": headed(), f".claude/commands/{name}.md": name}
        )
    out = cli("check").out
    assert out.count("[shadowed]") == 1
    assert "4 other files" in out


@pytest.mark.parametrize(("first", "expected"), [("!`cat a.md`", []), ("Go.", ["warning"])])
def test_a_file_may_be_included_in_a_block(box, first, expected):
    assert severities(box, OWN, headed(f"{first}\n```\nStep 1\n!`cat b.md`\n```")) == expected


def test_hooks_in_another_format_are_one_finding(box):
    name, own = "kit/hooks/hooks.json", {"command": "true"}
    box.write({name: json.dumps({"hooks": {"on:start": own, "pre-commit": own}})})
    assert box.marks(name) == [("broken-hook", '"hooks"')]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("```sh\nwhile [ $# -gt 0 ]; do\n case $1 in esac\ndone\n```", "literal-dollar"),
        ("```sh\nwhile [ $# -gt 0 ]; do\n shift\ndone\nls $1\n```", "argument-mismatch"),
    ],
)
def test_a_loop_over_a_scripts_arguments_is_not_renumbered(box, text, code):
    box.write({COMMAND: headed(text, "argument-hint: <a> <b>")})
    assert [found for found, _ in box.marks(COMMAND)] == [code]


def test_a_price_in_parentheses_is_not_renumbered(box):
    box.write({COMMAND: headed("Cheer a win (first $1 in).\n" + "Sell. " * 50 + "$20, or $90.")})
    assert [code for code, _ in box.marks(COMMAND)] == ["literal-dollar"]


@pytest.mark.parametrize(("heading", "severity"), [("Old commands", "hint"), ("Next", "warning")])
def test_a_command_may_be_listed_as_gone(box, heading, severity):
    assert severities(box, COMMAND, headed(f"## {heading}\n`/kit:spike` or `/kit:go`")) == [
        severity
    ]


def test_a_sessions_folder_is_not_taken_for_its_id(box):
    assert severities(box, OWN, headed("Read $CLAUDE_SESSION_DIR/state.json now.")) == []


@pytest.mark.parametrize(
    ("opening", "times", "ending", "severity"),
    [
        ("Use when asked. ", 1, "By the team.", "hint"),
        ("Use when asked. ", 1, "Load it if told of drafts.", "warning"),
        ("Use when asked. ", 2, "By the team.", "warning"),
        ("Plans a project. ", 1, "By the team.", "warning"),
    ],
)
def test_a_cut_that_spares_the_triggers(box, opening, times, ending, severity):
    description = opening + "Plans. " * 220 * times + ending
    assert severities(box, OWN, f"---\nname: x\ndescription: {description}\n---\nGo") == [severity]


@pytest.mark.parametrize(
    ("host", "body", "severity"),
    [
        ("opencode", "Use the `x` skill.", "hint"),
        ("opencode", "Do something else.", "warning"),
        ("claude", "Use the `kit:x` skill.", "warning"),
    ],
)
def test_a_command_may_wrap_a_skill_that_the_model_can_still_load(box, host, body, severity):
    box.host, root = host, "kit" if host == "claude" else ".opencode"
    box.write({f"{root}/commands/x.md": headed(body, "disable-model-invocation: true")})
    assert severities(box, f"{root}/skills/x/SKILL.md", headed(lines="name: x")) == [severity]


@pytest.mark.parametrize(
    ("readme", "severity"),
    [
        ("Skills for Claude Code.", "hint"),
        ("Skills for Claude Code and codex.", "warning"),
        ("For Claude Code: `npx skills add me/mine`", "warning"),
        ("Some skills.", "warning"),
    ],
)
def test_repaired_yaml_matters_less_in_skills_for_one_agent(box, readme, severity):
    box.write({"README.md": readme})
    assert severities(box, LOOSE, headed(lines="argument-hint: [a] [b]")) == [severity]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("agent.tool", []),
        ("app.get", []),
        ("schema.prisma", ["warning"]),
        ("a/b.tool", ["warning"]),
    ],
)
def test_a_decorator_is_no_attachment(box, word, expected):
    box.write({"a/c": ""})
    assert severities(box, ".claude/commands/a.md", f"Write it with @{word} now.") == expected


@pytest.mark.parametrize(
    ("page", "expected"), [("CHANGELOG.md", []), ("changelog-style.md", ["warning"])]
)
def test_a_changelog_names_files_that_have_gone(box, page, expected):
    box.write({PACKED: headed(f"See {page}."), "kit/skills/x/references/b.md": ""})
    assert severities(box, f"kit/skills/x/{page}", "Read `references/old.md`.") == expected


@pytest.mark.parametrize(
    ("first", "expected"),
    [("Copy `scripts/a.py` there.", []), ("See `scripts/a.py`.", ["warning"])],
)
def test_a_skill_may_copy_its_script_into_a_folder_of_its_name(box, first, expected):
    box.write({"kit/skills/pad/scripts/a.py": ""})
    text = headed(f"{first}\n\nRun `python pad/a.py`.")
    assert severities(box, "kit/skills/pad/SKILL.md", text) == expected


@pytest.mark.parametrize(("body", "severity"), [("Go.", "hint"), ("Go on.", "warning")])
def test_a_subagent_that_loses_to_its_exact_copy(box, body, severity):
    names = [f".claude/agents/{folder}/a.md" for folder in "bc"]
    box.write({names[0]: headed(lines="name: a"), names[1]: headed(body, "name: a")})
    assert [problem.severity for name in names for problem in box.problems(name)] == [severity]


@pytest.mark.parametrize(("remark", "severity"), [("❌ Wrong", "hint"), ("# Prints ❌", "warning")])
def test_a_call_that_is_marked_as_wrong(box, remark, severity):
    body = f'```\nTask(subagent_type: "kit:spec")  {remark}\n```'
    assert severities(box, COMMAND, headed(body)) == [severity]


@pytest.mark.parametrize(("others", "severity"), [([".pi"], "hint"), ([], "warning")])
def test_copies_for_each_agent_that_both_lose(box, others, severity):
    box.host, text = "codex", headed(lines="name: x")
    box.write({f"{folder}/skills/x/SKILL.md": text for folder in (".agents", *others)})
    assert severities(box, ".codex/skills/x/SKILL.md", text) == [severity]


@pytest.mark.parametrize(("folder", "expected"), [("commands", ["warning"]), ("notes", [])])
def test_a_command_named_skill_hides_a_plugins_other_commands(box, folder, expected):
    manifest = json.dumps({"name": "kit", "commands": f"./{folder}"})
    box.write({"kit/.claude-plugin/plugin.json": manifest, f"kit/{folder}/skill.md": headed()})
    assert severities(box, f"kit/{folder}/go.md", headed()) == expected


@pytest.mark.parametrize(
    ("others", "outer", "severity"),
    [
        ([".pi", ".roo"], "A\nB\nC", "hint"),
        ([".pi", ".roo"], "D", "warning"),
        ([], "A\nB\nC", "warning"),
    ],
)
def test_an_installers_copies_for_each_agent(box, others, outer, severity):
    box.host, text = "codex", headed("A\nB\nC", "name: x")
    box.write({".git/HEAD": "", ".agents/skills/x/SKILL.md": headed(outer, "name: x")})
    box.write({f"cli/{folder}/skills/x/SKILL.md": text for folder in others})
    assert severities(box, "cli/.agents/skills/x/SKILL.md", text) == [severity]
