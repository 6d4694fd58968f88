"""Each fault is one finding, at a severity that fits, with advice that works."""

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.diagnostics.engine import diagnose_file

A = ".claude/commands/a.md"
SKILL = "---\nname: x\ndescription: d\n---\n"
MANIFEST = {".claude-plugin/plugin.json": '{"name": "kit"}'}


def found(box, host, name, text):
    box.host = host
    return box.write({name: text}).problems(name)


@pytest.mark.parametrize(
    ("host", "name", "text", "price"),
    [
        ("claude", A, "The free plan: <b>$0</b>", "$0"),
        ("pi", ".pi/prompts/a.md", "The free plan: <b>$0</b>", "$0"),
        ("claude", A, "---\nargument-hint: <plan>\n---\nFor $0, add -$2 x 11,000.", "$2"),
        pytest.param("claude", A, "Plan. " * 300 + "Ads: $150. Search: $0.", "$0", id="late"),
        ("claude", A, "Churn is -$1 a head.", "$1"),
        ("claude", A, "| Free | $0 |\n| Team | $29 |", "$0"),
        ("claude", A, "For $0: from $25 down to $2.", "$2"),
    ],
)
def test_a_price_is_not_renumbered(box, host, name, text, price):
    (problem,) = found(box, host, name, text)
    assert (problem.code, problem.span.of(text)) == ("literal-dollar", price)
    assert "a price" in problem.message


@pytest.mark.parametrize(
    "text",
    [
        "Run `head -$0 log`.",
        "Name it fix-$0.",
        "Review <file>$0</file>.",
        "Refund $0 and $1, up to $500.",
        "---\nargument-hint: <name>\n---\nGreet <b>$0</b> with $20.",
        "---\nargument-hint: <w> <h>\n---\nDraw $0 by $1 x 2.",
    ],
)
def test_an_argument_is_no_price(box, text):
    assert found(box, "claude", A, text) == []


@pytest.mark.parametrize(
    ("host", "name", "text", "severity"),
    [
        ("claude", A, "It costs $9.", "hint"),
        ("claude", A, "It costs $5.", "warning"),
        ("claude", ".claude/skills/x/SKILL.md", SKILL + "It costs $5.", "hint"),
        ("claude", ".claude/skills/x/SKILL.md", SKILL + "$ARGUMENTS. It costs $5.", "warning"),
        ("claude", ".claude/skills/x/SKILL.md", SKILL + "Plan $0. It costs $5.", "warning"),
        pytest.param(
            "claude",
            ".claude/skills/x/SKILL.md",
            SKILL + "Plan. " * 300 + "Leads come at $0. An advert costs $5.",
            "hint",
            id="late",
        ),
        ("pi", ".pi/prompts/a.md", "It costs $9.", "warning"),
    ],
)
def test_a_price_that_needs_many_arguments_is_a_hint(box, host, name, text, severity):
    assert [problem.severity for problem in found(box, host, name, text)] == [severity]


@pytest.mark.parametrize(
    "line", ["It costs $2.\n", "Write `` !`date` `` there.\n", "See ${CLAUDE_PROJECT_ROOT}/x\n"]
)
def test_a_repeated_fault_is_one_finding_with_one_fix(box, line):
    (problem,) = found(box, "claude", A, line * 3)
    assert problem.message.endswith("The same goes for 2 more, on lines 2, 3.")
    assert found(box, "claude", A, apply_edits(line * 3, problem.fixes[0].edits)) == []


def test_a_baseline_accepts_each_repeat_and_no_new_one(box, cli):
    box.write({A: "It costs $2.\nOr costs $3.\n"})
    cli("check", "--write-baseline", "old.json")
    assert cli("check", "--baseline", "old.json").status == 0
    box.write({A: "It costs $2.\nOr costs $3.\nAnd costs $4.\n"})
    assert "`$4` looks like" in cli("check", "--baseline", "old.json").out


@pytest.mark.parametrize(
    ("host", "name", "advice"),
    [
        ("gemini", ".gemini/commands/a.md", "Rewrite it as TOML"),
        ("claude", ".claude/commands/a.toml", "Rewrite it as Markdown"),
    ],
)
def test_a_file_in_another_format_is_rewritten_not_renamed(box, host, name, advice):
    (problem,) = found(box, host, name, "Text")
    assert (advice in problem.message, problem.fixes) == (True, ())


def test_two_skills_in_one_folder_are_explained_by_their_name(box):
    box.host = "gemini"
    box.write({f".gemini/skills/{folder}/SKILL.md": SKILL for folder in "ab"})
    (loser,) = (entry for entry in box.view().catalog.entries if entry.status == "shadowed")
    assert loser.reason.startswith("Both declare this `name`")


@pytest.mark.parametrize(
    ("host", "wrong", "right"),
    [
        ("pi", "~/.pi/skills", "~/.pi/agent/skills"),
        ("pi", ".pi/agent/skills", ".pi/skills"),
        ("pi", ".pi/skill", ".pi/skills"),
        ("omp", "~/.omp/skills", "~/.omp/agent/skills"),
        ("xcsh", ".xcsh/agent/skills", ".xcsh/skills"),
        ("claude", ".claude/skill", ".claude/skills"),
        ("codex", ".agents/skill", ".agents/skills"),
        ("gemini", "~/.gemini/skill", "~/.gemini/skills"),
        ("copilot", ".github/skill", ".github/skills"),
    ],
)
def test_a_skill_in_a_folder_that_nearly_matches_moves_whole(box, host, wrong, right):
    (problem,) = found(box, host, f"{wrong}/x/SKILL.md", SKILL + "Go")
    old, new = problem.fixes[0].move
    assert (problem.code, box.short(old), box.short(new)) == (
        "not-loaded",
        f"{wrong}/x",
        f"{right}/x",
    )
    box.path(right).mkdir(parents=True)
    box.path(f"{wrong}/x").rename(new)
    assert box.marks(f"{right}/x/SKILL.md") == []


def test_a_folder_that_the_settings_name_is_no_near_miss(box):
    box.write({"~/.pi/agent/settings.json": '{"skills": ["~/.pi/skills"]}'})
    assert found(box, "pi", "~/.pi/skills/x/SKILL.md", SKILL + "Go") == []


@pytest.mark.parametrize(
    ("header", "body", "marks"),
    [
        ("args: <topic>", "Answer.", ["<topic>"]),
        ("argument-hint: <topic>", "Answer.", ["<topic>"]),
        ("argument-hint: <topic>", "Answer $ARGS.", ["$ARGS"]),
        ("args: <topic>", "Answer $@.", []),
        ("args: none", "Answer.", []),
    ],
)
def test_pi_drops_words_for_want_of_a_placeholder(box, header, body, marks):
    problems = found(box, "pi", ".pi/prompts/a.md", text := f"---\n{header}\n---\n{body}")
    assert [problem.span.of(text) for problem in problems] == marks


@pytest.mark.parametrize(("rule", "count"), [("./go.sh", 1), ("./go.sh:*", 0)])
def test_an_exact_rule_does_not_cover_arguments(box, rule, count):
    text = f'---\nallowed-tools: Bash({rule})\n---\n```!\n"./go.sh" $ARGUMENTS\n```'
    problems = found(box, "claude", A, text)
    assert ["without `:*`" in problem.message for problem in problems] == [True] * count


@pytest.mark.parametrize(("folder", "count"), [("skills", 1), (".claude/skills", 0)])
def test_repaired_yaml_matters_in_a_skill_for_any_agent(box, cli, folder, count):
    box.write({f"{folder}/x/SKILL.md": "---\nname: x\ndescription: Use it: now\n---\nGo"})
    assert cli("check").out.count("stricter agents skip") == count


def test_a_plugins_root_points_to_installed(box, cli):
    box.write({**MANIFEST, "commands/go.md": "Go"})
    assert "--installed" in cli("list").err
    assert "`/kit:go` is in this folder's package" in cli("expand", "/go now").err
    assert "--installed" in cli("expand", "/kit:go").err
    assert "--installed" not in cli("expand", "/other").err + cli("list", "--installed").err


def test_a_clash_within_a_plugin_is_one_finding(box, cli):
    box.write({**MANIFEST, "commands/x.md": "Go", "skills/x/SKILL.md": SKILL + "Go"})
    report = cli("check", "--format", "json").out
    assert ('"shadowed"' in report, '"shadows"' in report) == (True, False)


def test_a_hint_is_folded_into_a_warning_of_its_cause(box):
    (problem,) = found(box, "claude", A, text := "It costs $9.\nOr costs $2.")
    assert (problem.severity, problem.span.of(text)) == ("warning", "$2")


def test_a_list_is_not_turned_into_text_unseen(box):
    (problem,) = found(box, "pi", ".pi/prompts/a.md", "---\nneeds: [ray[data], torch]\n---\nGo")
    assert ("each item" in problem.message, problem.fixes[0].safe) == (True, False)


@pytest.mark.parametrize(("outer", "count"), [("SKILL.md", 0), ("notes.txt", 1)])
def test_a_skills_page_about_skills_is_no_misnamed_skill(box, cli, outer, count):
    box.write({f".agents/skills/x/{outer}": SKILL + "Go"})
    box.write({".agents/skills/x/references/skill.md": "# On skills"})
    assert cli("check", "--host", "codex").out.count("letter case") == count


@pytest.mark.parametrize(("folder", "count"), [("skill-template", 0), ("x", 1)])
def test_a_template_with_a_stand_in_for_its_name(box, folder, count):
    text = "---\nname: skill-name\ndescription: d\n---\nSee [more](references/more.md)."
    assert len(found(box, "claude", f".claude/skills/{folder}/SKILL.md", text)) == count


@pytest.mark.parametrize(("folder", "findings"), [("data/", 0), ("", 1)])
def test_a_nested_marketplace_file_in_a_format_of_its_own(box, folder, findings):
    box.host, name = "claude", f"{folder}.claude-plugin/marketplace.json"
    assert len(box.write({name: '{"agents": [{"name": "a"}]}'}).problems(name)) == findings


@pytest.mark.parametrize(
    ("name", "text", "findings"),
    [
        ("go-steps/first.md", "# The first step", 0),
        ("ops/stop.md", "---\ndescription: Stops.\n---\nStop.", 1),
        ("stop.md", "Stop.", 1),
        ("_style.md", "# How to write a command", 0),
        ("_stop.md", "---\ndescription: Stops.\n---\nStop.", 1),
    ],
)
def test_a_commands_supporting_pages_are_left_out_on_purpose(box, name, text, findings):
    box.host, name = "claude", f"commands/{name}"
    manifest = '{"name": "kit", "commands": ["./commands/go.md"]}'
    box.write({".claude-plugin/plugin.json": manifest, "commands/go.md": "Go.", name: text})
    assert [problem.code for problem in box.problems(name)] == ["not-loaded"] * findings


@pytest.mark.parametrize(
    ("body", "findings"),
    [
        ("Review $ARGUMENTS.", 1),
        ("`$ARGUMENTS` can be:\n\n- a file\n- a branch", 0),
        ("## Usage\n\n```text\n/x $ARGUMENTS\n```", 0),
        ("Then run:\n\n```text\n/other $ARGUMENTS\n```", 1),
        ("Treat what the user typed as `$ARGUMENTS`.\n\nReview $ARGUMENTS.", 0),
        ("Run `${CLAUDE_PLUGIN_DATA}/a.sh`.", 1),
        ("Avoid fixed paths: use `${CLAUDE_PLUGIN_DATA}`.", 0),
    ],
)
def test_a_placeholder_that_a_skill_defines_or_only_names(box, body, findings):
    assert len(found(box, "codex", ".agents/skills/x/SKILL.md", SKILL + body)) == findings


@pytest.mark.parametrize(("name", "findings"), [("x", 0), ("y", 1)])
def test_the_source_of_a_plugins_skill_is_not_a_loose_skill(box, cli, name, findings):
    box.host, text = "claude", SKILL + "Run `${CLAUDE_PLUGIN_ROOT}/a.sh`."
    plugins = '"plugins": [{"name": "kit", "source": "./kit"}]'
    marketplace = f'{{"name": "shop", "owner": {{"name": "Shop"}}, {plugins}}}'
    box.write({".claude-plugin/marketplace.json": marketplace, f"src/skills/{name}/SKILL.md": text})
    box.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/a.sh": ""})
    box.write({"kit/skills/x/SKILL.md": text})
    assert cli("check").out.count("[not-replaced]") == findings


@pytest.mark.parametrize(("value", "count"), [("inherit", 0), ("inline", 0), ("forked", 1)])
def test_a_value_that_asks_for_the_default_is_left_alone(box, value, count):
    assert len(found(box, "claude", A, f"---\ncontext: {value}\n---\nGo")) == count


@pytest.mark.parametrize(("host", "folder"), [("claude", ".claude"), ("codex", ".agents")])
@pytest.mark.parametrize(
    ("text", "beside", "codes"),
    [
        ("# House style", "x/SKILL.md", []),
        ("# House style", "x/notes.md", ["not-loaded"]),
        (SKILL + "# House style", "x/SKILL.md", ["not-loaded"]),
    ],
)
def test_a_page_that_skills_share_is_not_a_misplaced_skill(box, host, folder, text, beside, codes):
    box.write({f"{folder}/skills/{beside}": SKILL + "Read `../style.md`."})
    problems = found(box, host, f"{folder}/skills/style.md", text)
    assert [problem.code for problem in problems][:1] == codes


@pytest.mark.parametrize(
    ("listed", "group", "severity"),
    [
        ('"./skills/ready/a"', "drafts", "hint"),
        ('"./skills/ready"', "drafts", "hint"),
        ('"./skills/ready/a"', "ready", "warning"),
        ("", "drafts", "warning"),
    ],
)
def test_a_group_of_skills_that_the_manifest_leaves_out(box, listed, group, severity):
    box.write({".claude-plugin/plugin.json": f'{{"name": "kit", "skills": [{listed}]}}'})
    box.write({"skills/ready/a/SKILL.md": "---\ndescription: d\n---\nGo."})
    (problem,) = found(box, "claude", f"skills/{group}/x/SKILL.md", SKILL + "Go.")
    assert (problem.code, problem.severity) == ("not-loaded", severity)


@pytest.mark.parametrize(
    ("folders", "findings"),
    [([".cursor-plugin"], 0), ([".cursor-plugin", ".claude-plugin"], 1), ([], 1)],
)
def test_a_plugin_for_cursor_names_cursors_subagents(box, cli, folders, findings):
    box.host = "claude"
    box.write({f"kit/{folder}/plugin.json": '{"name": "kit"}' for folder in folders})
    box.write({"kit/skills/x/SKILL.md": SKILL + "Start one with `subagent_type: generalPurpose`."})
    assert cli("check").out.count("warning [dead-reference]") == findings


@pytest.mark.parametrize(
    ("heading", "severity"),
    [("Future work", "hint"), ("Planned commands", "hint"), ("Next steps", "warning")],
)
def test_a_command_that_is_only_planned(box, heading, severity):
    text = f"Call it as `/kit:go`.\n\n## {heading}\n\n- `/kit:undo-all` takes it back."
    (problem,) = found(box.write(MANIFEST), "claude", "commands/go.md", text)
    assert (problem.code, problem.severity) == ("dead-reference", severity)


@pytest.mark.parametrize(("folder", "findings"), [("x/upstream", 0), ("x/y", 1), ("upstream", 1)])
def test_the_original_that_a_skill_keeps_is_not_its_authors(box, folder, findings):
    box.write({".agents/skills/x/SKILL.md": SKILL + "Go."})
    text = "---\nname: y\ndescription: d\n---\nRead [the rules](references/rules.md)."
    problems = found(box, "codex", f".agents/skills/{folder}/SKILL.md", text)
    assert [problem.code for problem in problems].count("broken-link") == findings


@pytest.mark.parametrize(
    ("first", "severity"), [("Run `npx skills add shop`.", "hint"), ("Begin.", "warning")]
)
def test_a_guide_that_installs_the_skill_knows_where_it_is(box, first, severity):
    box.write({**MANIFEST, "skills/notes/SKILL.md": SKILL + "Read `setup.md`."})
    text = f"{first}\n\nRead `.agents/skills/notes/SKILL.md`."
    (problem,) = found(box, "claude", "skills/notes/setup.md", text)
    assert (problem.code, problem.severity) == ("broken-link", severity)


def test_a_plugin_does_not_lose_to_its_own_listed_copy(box, cli):
    box.host = "claude"
    plugins = '"plugins": [{"name": "kit", "source": "./copy"}]'
    marketplace = f'{{"name": "shop", "owner": {{"name": "Shop"}}, {plugins}}}'
    files = {**MANIFEST, "skills/x/SKILL.md": SKILL + "Go.", "agents/x.md": SKILL + "Go."}
    box.write({".claude-plugin/marketplace.json": marketplace, **files})
    box.write({f"copy/{name}": text for name, text in files.items()})
    assert "[shadowed]" not in cli("check").out
    box.write({"copy/commands/x.md": "Go."})
    assert cli("check").out.count("[shadowed]") == 1


@pytest.mark.parametrize(
    ("hint", "body", "severity"),
    [
        ("[from step]", "It costs $3 a day.", "hint"),
        ("[from step]", "It costs $2 a day.", "warning"),
        ("[from step to step]", "It costs $3 a day.", "warning"),
        ("[steps...]", "It costs $3 a day.", "warning"),
        ("[from step]", "Run `awk '$3 > 9'`.", "warning"),
        ("[from step]", "Run `awk -F'[,;:]' '$3 > 9'`.", "warning"),
    ],
)
def test_a_price_past_a_skills_hint_is_a_hint(box, hint, body, severity):
    text = f'---\ndescription: d\nargument-hint: "{hint}"\n---\n{body}'
    (problem,) = found(box, "claude", ".claude/skills/x/SKILL.md", text)
    assert (problem.code, problem.severity) == ("literal-dollar", severity)


@pytest.mark.parametrize(
    ("key", "codes"), [("title", ["stray-file"]), ("name", ["frontmatter-value", "broken-link"])]
)
def test_a_page_of_rules_with_its_own_header_is_no_subagent(box, key, codes):
    box.write(MANIFEST | {"agents/review/tone.md": SKILL})
    text = f"---\n{key}: style\n---\nRead [the tone](../tone.md) first."
    problems = found(box, "claude", "agents/review/rules/style.md", text)
    assert [problem.code for problem in problems] == codes


@pytest.mark.parametrize(("others", "severity"), [([], "warning"), ([".claude"], "hint")])
def test_a_skill_that_is_copied_for_each_agent(box, others, severity):
    box.write({f"{folder}/skills/x/SKILL.md": SKILL + folder for folder in (".agents", *others)})
    (problem,) = found(box, "gemini", ".gemini/skills/x/SKILL.md", SKILL + "Go.")
    assert (problem.code, problem.severity) == ("shadowed", severity)


@pytest.mark.parametrize(("name", "codes"), [("y", []), ("z", ["broken-link"])])
def test_loose_skills_of_two_groups_are_installed_side_by_side(box, name, codes):
    box.write({"skills/speed/y/SKILL.md": SKILL.replace(": x", ": y")})
    text = f"{SKILL}Read [the other skill](../{name}/SKILL.md)."
    assert [p.code for p in found(box, None, "skills/quality/x/SKILL.md", text)] == codes


@pytest.mark.parametrize(("name", "codes"), [("skill-template", []), ("template", ["broken-link"])])
def test_a_template_for_skills_may_link_to_nothing(box, name, codes):
    text = f"---\nname: {name}\ndescription: d\n---\nRead [the details](references/details.md)."
    assert [p.code for p in found(box, None, "template/SKILL.md", text)] == codes


@pytest.mark.parametrize(
    ("folder", "page", "severity"),
    [("src", "terms", "hint"), ("src", "other", "warning"), ("kit", "terms", "warning")],
)
def test_a_build_may_copy_shared_pages_into_a_skills_source(box, folder, page, severity):
    box.write({f"{folder}/references/{page}.md": ""})
    text = SKILL + "Read [the terms](references/terms.md)."
    (problem,) = found(box, None, f"{folder}/skills/x/SKILL.md", text)
    assert (problem.code, problem.severity) == ("broken-link", severity)


def test_a_shared_page_that_is_given_a_header_is_judged_as_a_fresh_check_would(box):
    box.host, page = "claude", ".claude/skills/style.md"
    project = box.write({".claude/skills/x/SKILL.md": SKILL, page: "# House style"}).snapshot()
    key = file_key(str(box.path(page)))
    edited = project.with_drafts(SourceFile.unsaved(key, SKILL))
    assert [problem.code for problem in diagnose_file(edited, key)][:1] == ["not-loaded"]


@pytest.mark.parametrize(("folder", "findings"), [(".toy-plugin", 0), (".claude-plugin", 1)])
def test_any_other_agents_plugin_names_its_own_subagents(box, cli, folder, findings):
    box.host = "claude"
    box.write({f"{folder}/notes.txt": ""})
    box.write({"skills/x/SKILL.md": SKILL + "Start one with `subagent_type: generalPurpose`."})
    assert cli("check").out.count("warning [dead-reference]") == findings


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("# Agent skills catalog", []),
        ("# Index of skills", []),
        ("# Our skills\n\n| plan | skills/core/plan/SKILL.md |", []),
        ("# List skills", ["not-loaded", "frontmatter-value"]),
        ("# Writing skills", ["not-loaded", "frontmatter-value"]),
        ("# Product catalog\n\nUse your skills.", ["not-loaded", "frontmatter-value"]),
        (SKILL + "# Skills catalog", ["not-loaded"]),
    ],
)
def test_an_index_of_skills_is_not_a_misplaced_skill(box, text, codes):
    problems = found(box, "gemini", ".gemini/skills/catalog.md", text)
    assert [problem.code for problem in problems] == codes


@pytest.mark.parametrize(
    ("command", "skill", "severity"),
    [
        ("Follow ${CLAUDE_PLUGIN_ROOT}/skills/x/SKILL.md.", "Go.", "hint"),
        ("<!-- Generated from skills/x/SKILL.md -->\nGo.", "Go.", "hint"),
        ("The old form of `skills/x/SKILL.md`.", "The new form of `commands/x.md`.", "hint"),
        ("Follow `skills/x/SKILL.md`.", "Go.", "warning"),
        ("Follow `kit/skills/x/SKILL.md`.", "It serves `commands/x.md`.", "warning"),
        ("Invoke the `x` skill.", "It serves `commands/x.md`.", "warning"),
    ],
)
def test_a_command_and_a_skill_that_share_a_name_on_purpose(box, command, skill, severity):
    box.write({**MANIFEST, "commands/x.md": command})
    (problem,) = found(box, "claude", "skills/x/SKILL.md", SKILL + skill)
    assert (problem.code, problem.severity) == ("shadowed", severity)


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("The plan costs $0 a month.", "warning"),
        ("The plan costs $9 a month.", "hint"),
        ("Plan for $ARGUMENTS. It costs $2 a month.", "warning"),
        ("Run `SELECT a FROM b WHERE c = $1`.", "warning"),
    ],
)
def test_only_a_high_price_in_a_skill_is_a_hint(box, body, severity):
    (problem,) = found(box, "claude", ".claude/skills/x/SKILL.md", SKILL + body)
    assert (problem.code, problem.severity) == ("literal-dollar", severity)


@pytest.mark.parametrize(
    ("opening", "path", "findings"),
    [
        ('---\nsource: "https://example.com/a"\n---', "gone.md", 0),
        ("# Guide\n\n**Source:** https://example.com/a", "gone.md", 0),
        ("> All pages are in https://example.com/llms.txt", "gone.md", 0),
        ("Source: https://example.com/a", "../references/gone.md", 1),
        ("# Guide\n\nSign in at https://example.com/a", "gone.md", 1),
    ],
)
def test_a_fetched_pages_links_are_not_its_authors(box, opening, path, findings):
    folder = ".claude/skills/x"
    box.write({f"{folder}/SKILL.md": SKILL + "Read `docs/a.md`.", f"{folder}/docs/b.md": ""})
    text = f"{opening}\n\nSee [this](b.md) and [that]({path})."
    assert len(found(box, "claude", f"{folder}/docs/a.md", text)) == findings


@pytest.mark.parametrize(
    ("ignored", "page", "severity"),
    [
        ("kit/skills/*/references/", "terms", "hint"),
        ("references/", "other", "warning"),
        ("dist/", "terms", "warning"),
    ],
)
def test_a_build_may_copy_a_shared_page_to_where_git_ignores_it(box, ignored, page, severity):
    box.write({".gitignore": ignored, f"kit/references/{page}.md": ""})
    text = SKILL + "Read [the terms](references/terms.md)."
    (problem,) = found(box, None, "kit/skills/x/SKILL.md", text)
    assert (problem.code, problem.severity) == ("broken-link", severity)


@pytest.mark.parametrize(("value", "severity"), [("true", "hint"), ("false", "warning")])
def test_a_misspelled_key_that_asks_for_the_default_is_a_hint(box, value, severity):
    (problem,) = found(box, "claude", A, f"---\nuser_invocable: {value}\n---\nGo")
    assert (problem.code, problem.severity) == ("frontmatter-value", severity)


@pytest.mark.parametrize("way", ["../../", "../../../../"])
def test_a_link_that_climbs_one_folder_wrong_gets_its_fix(box, way):
    box.write({"skills/x/SKILL.md": SKILL + "Read `references/a/b.md`."})
    box.write({"skills/y/SKILL.md": SKILL.replace(": x", ": y")})
    text = f"Read [the other skill]({way}y/SKILL.md)."
    (problem,) = found(box, None, "skills/x/references/a/b.md", text)
    assert "(../../../y/SKILL.md)" in apply_edits(text, problem.fixes[0].edits)


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("compatibility:\n  claude-code: true", "hint"),
        ("license: [MIT]", "hint"),
        ("compatability: git", "hint"),
        ("license: See issue #4", "hint"),
        ("allowed-tools: terminal web_search web_extract", "hint"),
        ("allowed-tools: Read web_search terminal", "warning"),
        ("allowed-tools: web_search", "warning"),
        ("allowed-tools: bash, git, npm", "warning"),
        ("when_to_use: [a, b]", "warning"),
    ],
)
def test_a_key_for_people_or_for_another_agent_gets_only_a_hint(box, line, severity):
    (problem,) = found(box, "claude", A, f"---\n{line}\n---\nGo")
    assert (problem.code, problem.severity) == ("frontmatter-value", severity)


@pytest.mark.parametrize(
    ("row", "findings"),
    [
        ("| `references/old.md` | Removed | Not portable |", 0),
        ("| `references/old.md` | Tells what was removed. |", 1),
        ("| `references/old.md` | How a record is removed |", 1),
    ],
)
def test_a_file_that_is_listed_as_removed_is_not_missed(box, row, findings):
    box.write({".claude/skills/x/references/new.md": ""})
    text = f"{SKILL}## References\n\n| `references/new.md` | Kept |\n{row}"
    assert len(found(box, "claude", ".claude/skills/x/SKILL.md", text)) == findings


@pytest.mark.parametrize(
    ("lead", "severity"),
    [("If `core:closer` is missing, retry with", "hint"), ("Call", "warning")],
)
def test_a_second_try_without_the_prefix_is_meant_to_fail(box, lead, severity):
    box.write({**MANIFEST, "agents/other.md": SKILL})
    (problem,) = found(box, "claude", "commands/a.md", f'{lead} `subagent_type="closer"`.')
    assert (problem.code, problem.severity) == ("dead-reference", severity)


@pytest.mark.parametrize(("count", "codes"), [(3000, ["broken-link"]), (20_000, ["limit"])])
def test_a_page_may_name_itself_often(box, count, codes):
    box.write({".claude/skills/x/SKILL.md": SKILL + "Read `references/a.md`."})
    text = "On a.md\n" * count + "See references/A.md"
    problems = found(box, "claude", ".claude/skills/x/references/a.md", text)
    assert [problem.code for problem in problems] == codes


@pytest.mark.parametrize("text", ["The budget is $1 - \\text{SLO}$.", "There are $2^B$ clusters."])
def test_a_formula_is_not_renumbered(box, text):
    (problem,) = found(box, "claude", A, text)
    assert "looks like a formula" in problem.message
    assert apply_edits(text, problem.fixes[0].edits) == text.replace("$", "\\$", 1)


@pytest.mark.parametrize(
    ("code", "looks_like"),
    [
        ("""awk -v b="refs/heads/$BRANCH" '/^worktree/{p=$2}'""", "an awk field"),
        ('check() {\n  local kind="$1" name="$2"\n}', "a shell parameter"),
    ],
)
def test_a_hint_does_not_claim_another_languages_parameters(box, code, looks_like):
    (problem,) = found(
        box, "claude", A, f"---\nargument-hint: <a> <b> <c>\n---\n```sh\n{code}\n```"
    )
    assert f"looks like {looks_like}" in problem.message


@pytest.mark.parametrize(
    ("body", "severity"),
    [("You have NO tools.", "hint"), ("Read it with no other tools.", "warning")],
)
def test_a_subagent_may_be_meant_to_have_no_tools(box, body, severity):
    text = f"---\nname: x\ndescription: d\ntools: []\n---\n{body}"
    (problem,) = found(box, "claude", ".claude/agents/x.md", text)
    assert problem.severity == severity


def test_toml_in_a_folder_that_the_manifest_replaces_is_another_agents(box):
    box.write({".claude-plugin/plugin.json": '{"name": "kit", "commands": "./own"}'})
    box.write({"own/a.md": "Go", "commands/a.toml": 'prompt = "Go"', "commands/b.md": "Go"})
    assert box.problems("commands/a.toml") == []
    assert [problem.code for problem in box.problems("commands/b.md")] == ["not-loaded"]


def test_a_listed_plugin_does_not_clash_with_its_edition_at_the_root(box):
    listing = '{"name": "shop", "plugins": [{"name": "kit", "source": "./built"}]}'
    box.write({**MANIFEST, ".agents/plugins/marketplace.json": listing})
    box.write({"built/.codex-plugin/plugin.json": '{"name": "kit"}'})
    skills = ("skills/x/SKILL.md", "built/skills/x/SKILL.md")
    box.write(dict.fromkeys(skills, SKILL + "Go"))
    assert [box.problems(name) for name in skills] == [[], []]


@pytest.mark.parametrize(("folder", "findings"), [("kit", 0), ("gone", 1)])
def test_a_list_may_say_which_folder_its_files_are_in(box, folder, findings):
    box.write({"kit/references/a.md": ""})
    text = f"{SKILL}## References\n\n- `references/a.md`\n\nAll are in `{folder}/references/`."
    assert len(found(box, "claude", ".claude/skills/x/SKILL.md", text)) == findings


@pytest.mark.parametrize(
    ("name", "home"), [(".claude/skills/x/SKILL.md", "this skill's folder"), (A, "the project")]
)
def test_advice_on_a_plugins_root_says_where_the_file_must_be(box, name, home):
    (problem,) = found(box, "claude", name, SKILL + "Run ${CLAUDE_PLUGIN_ROOT}/lib/a.sh now.")
    assert f"Keep the file in {home}, and" in problem.message


@pytest.mark.parametrize("text", ["Search $0 for ^TODO$ now.", "Copy $0 to \\server\\c$ now."])
def test_an_argument_before_another_dollar_is_no_formula(box, text):
    assert found(box, "claude", A, text) == []


@pytest.mark.parametrize(
    ("files", "name", "text"),
    [
        ({".gitignore": ".claude/", "docs/g.md": ""}, A, "Read [it](../docs/g.md)."),
        (
            {"docs/references/a.md": ""},
            ".claude/skills/x/SKILL.md",
            SKILL + "Compare with `docs/references/`.\n\nRead `references/a.md` first.",
        ),
        (
            {".claude/skills/x/SKILL.md": SKILL + "Read `a.md`.", ".claude/skills/x/b.md": ""},
            ".claude/skills/x/a.md",
            "# Notes\nURL: https://example.com\n\nSee [b](B.md).",
        ),
    ],
    ids=["all is ignored", "another folder is named", "it cites an address"],
)
def test_a_lookalike_of_a_spared_path_is_still_a_warning(box, files, name, text):
    (problem,) = found(box.write(files), "claude", name, text)
    assert (problem.code, problem.severity) == ("broken-link", "warning")
