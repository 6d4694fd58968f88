"""Hover, definition, references, tokens and the rules agree on what a text names."""

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.features.authoring import tokens
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.features.navigation import target_at
from slash_lsp.index.documents import Document
from slash_lsp.index.links import file_links
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import references
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import current_environment, scan_project
from tests.sandbox import cursor

A = ".claude/commands/a.md"
B = ".claude/agents/b.md"
PRELOADS = "---\nname: b\ndescription: Does it.\nskills: @\n---\nGo"
RUN = "kit/commands/run.md"


def agent(name):
    return f"---\nname: {name}\ndescription: Checks things.\n---\nCheck."


def skill(name, body="Do it."):
    return f"---\nname: {name}\ndescription: Does it.\n---\n{body}"


PROJECT = {
    ".claude/commands/deploy.md": "Deploy",
    ".claude/commands/c++.md": "Compile",
    ".claude/commands/部署.md": "Deploy",
    ".claude/skills/flow-build/SKILL.md": skill("flow-build"),
    ".claude/agents/r.md": agent("reviewer"),
}
PLUGINS = {
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/commands/go-on.md": "Go",
    "kit/agents/checker.md": agent("checker"),
    "other/.claude-plugin/plugin.json": '{"name": "other"}',
    "other/commands/ship-it.md": "Ship",
    "other/agents/tester.md": agent("tester"),
}
MARKETPLACE = {
    ".claude-plugin/marketplace.json": '{"name": "shop", "owner": {"name": "Shop"}, "plugins": '
    '[{"name": "kit", "source": "./kit"}, {"name": "other", "source": "./other"}]}'
}


def opened(box, marked):
    text, offset = cursor(marked)
    box.host = "claude"
    return box.write(PROJECT | {A: text}).view(), Document(text, str(box.path(A))), offset


@pytest.mark.parametrize(
    ("marked", "name", "is_certain"),
    [
        ("Then run /dep‸loy now.", "deploy", True),
        ("/dep‸loy.", "deploy", True),
        ("é **/dep‸loy** and", "deploy", True),
        ("- _/dep‸loy_", "deploy", False),
        ("It is redirected to /dep‸loy at last.", "deploy", False),
        ("次に/dep‸loyを実行", "deploy", False),
        ("Run /部‸署。", "部署", True),
        ("Run /c‸++ now", "c++", True),
        ("---\nallowed-tools: Skill(flow-‸build)\n---\n", "flow-build", True),
        ("---\nallowed-tools: Agent(rev‸iewer)\n---\n", "reviewer", True),
        ("---\r\ncontext: fork\r\nagent: 'rev‸iewer' # ok\r\n---\r\n", "reviewer", True),
        ('Task(subagent_type="rev‸iewer", model="x")', "reviewer", True),
        ("```\nsubagent_type: rev‸iewer\n```", "reviewer", True),
        ('{"subagent_type": "rev‸iewer"}', "reviewer", True),
        ("- `subagent_type`: `rev‸iewer`", "reviewer", True),
        ("- **subagent_type:** rev‸iewer", "reviewer", True),
        ("With `subagent_type=rev‸iewer`, go", "reviewer", True),
        ('Spawn subagent_type "rev‸iewer" and ask', "reviewer", True),
    ],
)
def test_every_feature_sees_a_name(box, marked, name, is_certain):
    view, document, offset = opened(box, marked)
    entry, span, _ = target_at(view, document, offset)
    assert entry.name == span.of(document.text) == name
    (found,) = references(view, entry, [SearchedText(A, document)])
    assert (found.span, found.is_certain) == (span, is_certain)
    shown = hover([view], document, offset)
    assert shown.span == found.whole and name in shown.markdown
    assert (found.whole, "function") in tokens(view, document)


@pytest.mark.parametrize(
    "marked", ["GET /dep‸loy", "See /dep‸loy/now", "Run /dep‸loyé", "Run /go‸ne", "`a`/dep‸loy"]
)
def test_no_feature_sees_a_route_or_a_path(box, marked):
    view, document, offset = opened(box, marked)
    assert not target_at(view, document, offset) and not hover([view], document, offset)
    assert not list(references(view, view.catalog.named("deploy")[0], [SearchedText(A, document)]))
    assert not tokens(view, document)


def test_hover_says_that_a_chat_does_not_expand_a_name_in_a_sentence(box):
    view = opened(box, "‸")[0]
    assert "Not expanded here" in hover([view], Document("a /deploy", is_chat=True), 4).markdown


@pytest.mark.parametrize(
    ("marked", "label", "typed"),
    [
        ("---\nagent: re‸\n---\n", "reviewer", "re"),
        ("---\nagent: ‸\n---\n", "Explore", ""),
        ('Use subagent_type="re‸"', "reviewer", "re"),
        ("Then run /dep‸", "/deploy", "/dep"),
    ],
)
def test_names_are_completed(box, marked, label, typed):
    view, document, offset = opened(box, marked)
    found = complete([view], document, offset)
    assert label in [item.label for item in found.items]
    assert found.span.of(document.text) == typed


def dead(box, files, name, host="claude"):
    box.write(files)
    environment = current_environment(box.project, box.home)
    plan = Plan({"host": host}, packages=find_package_files(environment))
    problems = diagnose_file(scan_project(environment, plan), str(box.path(name)))
    return [problem for problem in problems if problem.code == "dead-reference"]


FORK = "---\ncontext: fork\nagent: {}\n---\nGo"


@pytest.mark.parametrize(
    ("name", "shape", "wrong", "right", "severity"),
    [
        (A, FORK, "reveiwer", "reviewer", "warning"),
        (A, FORK, "Reviewer", "reviewer", "warning"),
        (A, FORK, "r", "reviewer", "warning"),
        (A, "Tell them `{} 1`.", "/flow:build", "/flow-build", "warning"),
        (A, "subagent_type: {}", "explore", "Explore", "warning"),
        (B, PRELOADS.replace("@", "[deploy, {}]"), "flow-biuld", "flow-build", "warning"),
        (B, PRELOADS.replace("@", "deploy, {}"), "flow-biuld", "flow-build", "warning"),
        (B, PRELOADS.replace("@", "\n  - deploy\n  - '{}'"), "Flow-build", "flow-build", "warning"),
        (RUN, FORK, "checker", "kit:checker", "warning"),
        (RUN, 'subagent_type="{0}", subagent_type: {0}', "checker", "kit:checker", "warning"),
        (RUN, 'subagent_type="{}"', "kit::checker", "kit:checker", "warning"),
        (RUN, 'subagent_type="{}"', "kit:chekcer", "kit:checker", "warning"),
        (RUN, "Then run {}.", "/go-on", "/kit:go-on", "hint"),
        (RUN, "Then **{}**.", "/kit:go:on", "/kit:go-on", "warning"),
        ("kit/agents/b.md", agent("b") + " Use `{}`", "/kit:go-no", "/kit:go-on", "warning"),
    ],
)
def test_a_wrong_name_is_one_finding_whose_fix_works(box, name, shape, wrong, right, severity):
    files, text = PROJECT if name in (A, B) else PLUGINS, shape.format(wrong)
    (problem,) = dead(box, files | {name: text}, name)
    assert (problem.span.of(text), problem.severity) == (wrong, severity)
    assert apply_edits(text, problem.fixes[0].edits) == shape.format(right)
    assert not dead(box, {name: shape.format(right)}, name)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("tester", "Add it to this plugin"),
        ("gone-away", "Add it to this plugin"),
        ("unit::tester", "`unit` must be installed"),
    ],
)
def test_a_subagent_that_the_plugin_lacks(box, name, advice):
    (problem,) = dead(box, PLUGINS | {RUN: f'subagent_type="{name}"'}, RUN)
    assert advice in problem.message and not problem.fixes


@pytest.mark.parametrize(
    "text",
    [
        'subagent_type="general-purpose" or subagent_type="elsewhere:tester"',
        'subagent_type="my-agent", subagent_type="{role}", subagent_type="kit:team-${n}"',
        "`subagent_type`: the role that fits",
        "Task(subagent_type=chosen_role)",
        '<!-- subagent_type="checker" -->',
        "---\nagent: gone\n---\nNo fork",
        "Run `/ship-it`, `/kit:*` or `/kit:step<n>`",
    ],
)
def test_what_is_no_dead_reference(box, text):
    assert not dead(box, PLUGINS | {RUN: text}, RUN)


@pytest.mark.parametrize(
    ("name", "text", "severity"),
    [
        (RUN, 'Before: subagent_type="kit:checker"\nAfter: subagent_type="checker"', "hint"),
        (RUN, "Run `/kit:polish` if it exists.", "hint"),
        (RUN, "Run `/kit:polish` (planned).", "hint"),
        (RUN, "Do not call `/kit:polish`.", "hint"),
        ("loose/s/SKILL.md", "---\ndescription: S\ncontext: fork\nagent: far\n---\nGo", "hint"),
        (RUN, "| `/kit:polish` | Upstream's command |", "hint"),
        (RUN, "- `/kit:go-on`\n- `/kit:polish`", "warning"),
        (RUN, "Then run `/kit:polish`.", "warning"),
        ("kit/commands/go-on.md", "# /kit:go:on", "hint"),
        ("kit/skills/s/SKILL.md", skill("s", 'Task(subagent_type="surveyor")'), "hint"),
        ("kit/skills/s/SKILL.md", skill("s", 'Task(subagent_type="kit:surveyor")'), "warning"),
    ],
)
def test_a_warning_needs_evidence_that_the_name_is_called(box, name, text, severity):
    assert [problem.severity for problem in dead(box, PLUGINS | {name: text}, name)] == [severity]


def test_names_that_a_file_misspells_in_one_way_are_one_finding(box):
    text = "Run `/flow:build`, then `/flow:ship`."
    files = {".claude/skills/flow-ship/SKILL.md": skill("flow-ship"), A: text}
    (problem,) = dead(box, PROJECT | files, A)
    assert apply_edits(text, problem.fixes[0].edits) == text.replace(":", "-")


@pytest.mark.parametrize(("text", "severity"), [("It is `{}`.", "hint"), ("Run `{}`.", "warning")])
def test_a_name_with_the_words_of_another_plugins_command(box, text, severity):
    files = MARKETPLACE | {"other/commands/git-tag.md": "Go"}
    (problem,) = dead(box, PLUGINS | files | {RUN: text.format("/git:tag")}, RUN)
    assert problem.severity == severity


def test_another_plugins_command_is_no_fix(box):
    files = MARKETPLACE | {"other/commands/polish.md": "Go"}
    (problem,) = dead(box, PLUGINS | files | {RUN: "Run `/kit:polish`."}, RUN)
    assert not problem.fixes


def test_a_subagent_of_a_plugin_that_does_not_load_is_not_missing(box):
    files = {"kit/.claude-plugin/plugin.json": '{"name": "kit", "commands": "commands"}'}
    assert not dead(box, PLUGINS | files | {RUN: 'subagent_type="checker"'}, RUN)


def test_a_plugins_subagent_finds_its_skill_by_the_bare_name(box):
    name = "kit/agents/b.md"
    files = {"kit/skills/s/SKILL.md": skill("s"), name: PRELOADS.replace("@", "[s, go-on]")}
    assert not dead(box, PLUGINS | files, name)


def test_a_skill_that_only_a_person_may_call_is_not_preloaded(box):
    files = {A: "---\ndisable-model-invocation: true\n---\nGo", B: PRELOADS.replace("@", "a")}
    (problem,) = dead(box, files, B)
    assert "disable-model-invocation" in problem.message


def test_codex_is_told_its_own_spelling(box):
    name = "kit/skills/a/SKILL.md"
    files = {
        "kit/.codex-plugin/plugin.json": '{"name": "kit"}',
        "kit/skills/build/SKILL.md": skill("build"),
        name: skill("a", "Run `/kit:biuld`, or `$kit:buidl`."),
    }
    found = dead(box, files, name, "codex")
    assert [problem.fixes[0].edits[0].text for problem in found] == ["$kit:build"] * 2


def test_paths_lead_to_their_files(box):
    name = ".claude/skills/s/SKILL.md"
    text = "[a][r], `${CLAUDE_SKILL_DIR}/run.sh`, `gone/x.md`, @docs/g.md\n\n[r]: refs/a%20b.md#top"
    targets = [".claude/skills/s/run.sh", "docs/g.md", ".claude/skills/s/refs/a b.md"]
    box.host = "claude"
    view = box.write(dict.fromkeys(targets, "x") | {name: text}).view()
    document = Document(text, str(box.path(name)))
    found = sorted(file_links(view, document), key=lambda link: link.reference.span)
    assert [link.path for link in found] == [str(box.path(target)) for target in targets]
    assert "run.sh" in hover([view], document, text.index("run.sh")).markdown
