"""Claude Code's subagents and workflows, and the tools and models that headers name."""

import json

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.features.authoring import complete_in_file, describe_in_file
from slash_lsp.features.lenses import lenses
from slash_lsp.index.documents import Document

OWN = ".claude/agents/a.md"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "kit"}'}
SWEEP = "export const meta = {name: 'sweep', description: 'Sweeps.'}\n"


@pytest.fixture(autouse=True)
def _claude(box):
    box.host = "claude"


def agent(lines="", name="a"):
    return f"---\nname: {name}\ndescription: Checks.\n{lines}\n---\nYou check.\n"


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ("You check.", "You check.", "drops a subagent that has no header"),
        ("---\nname: a\n---\n", "---", "has no `description`"),
        ("---\nname: 42\ndescription: d\n---\n", "name", "Put it in quotes"),
        (agent(name="team:rev"), "team:rev", "drops a subagent whose name"),
        ("\n" + agent(), "---", "drops this subagent"),
        ('---\nname: a\ndescription: "a" or "b"\n---\n', '"a" or "b"', "drops this subagent"),
        (agent("allowed-tools: Read"), "allowed-tools", "gets every tool"),
        (agent("disallowed-tools: Write"), "disallowed-tools", "keeps those tools"),
        (agent("disallowedTools: write"), "write", "keeps that tool"),
        (agent("tools: read, bash"), "tools", "refuses to start"),
        (agent("tools: ['codebase', 'edit/editFiles']"), "tools", "refuses to start"),
        (agent("tools: []") + "Run the tests.", "tools", "no tools at all"),
        (agent("tools:\n  read: true"), "tools", "no tools at all"),
        (agent("tools:\n  - Read\n  - Gerp"), "Gerp", "Write `Grep`"),
        (agent("model: sonet"), "sonet", "`sonnet`"),
        (agent("model: claude-opsu-4-5"), "claude-opsu-4-5", "`claude-opus-4-5`"),
        (agent("model: Claude Sonnet 4.5"), "Claude Sonnet 4.5", "`sonnet`"),
    ],
)
def test_a_fault_in_a_subagent_is_one_finding_that_says_what_follows(box, text, marked, said):
    box.write({OWN: text})
    [problem] = box.problems(OWN)
    assert (problem.span.of(text), problem.severity) == (marked, "warning")
    assert said in problem.message


@pytest.mark.parametrize(
    "lines",
    [
        "tools:",
        'tools: "*"',
        "tools: Read Grep, Bash(git log, read), LS, git, hash",
        "tools: mcp__x__y",
        "tools: Read\nallowed-tools: Read",
        "tools: Read, read",
        "model: Sonnet",
        "model: opus[1m]",
        "model: opusplan",
        "model: us.anthropic.claude-sonnet-4-5-v1:0",
        "color: teal\nmaxTurns: 3",
        "tools: [] # slash-lsp: ignore[frontmatter-value]",
    ],
)
def test_a_sound_subagent_is_quiet(box, lines):
    box.write({OWN: agent(lines)})
    assert box.marks(OWN) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines", ['<example>\n\nuser: "check"\n</example>\ntools: Read', "tools: read, web_search"]
)
def test_the_fix_makes_a_subagent_work(box, lines, newline):
    text = agent(lines).replace("\n", newline)
    box.write({OWN: text})
    [problem] = box.problems(OWN)
    box.write({OWN: apply_edits(text, problem.fixes[0].edits)})
    assert box.marks(OWN) == []
    assert box.view().catalog.find_part("a").read().string("tools").startswith("Read")


@pytest.mark.parametrize("folder", ["agents", ".claude/agents"])
@pytest.mark.parametrize(("text", "is_bare"), [("# Style", True), ("---\nname: a\n---\n", False)])
def test_a_file_with_no_header_may_be_a_supporting_page(box, folder, text, is_bare):
    name = f"{folder}/style.md"
    [problem] = box.write(PLUGIN | {name: text}).problems(name)
    assert ("move it out" in problem.message) is is_bare


def test_a_plugin_loads_what_a_project_drops(box):
    texts = {"README": "About", "bare": "You check.", "broken": agent("<example>\nuser: x")}
    for folder in ("agents", ".claude/agents"):
        box.write(PLUGIN | {f"{folder}/{name}.md": text for name, text in texts.items()})
    assert box.marks(".claude/agents/README.md") == []
    assert box.marks("agents/README.md") == [("stray-file", "About")]
    for name in ("bare", "broken"):
        [problem] = box.problems(f"agents/{name}.md")
        assert "gets every tool" in problem.message


def test_a_subagent_that_the_manifest_leaves_out_is_reported(box):
    manifest = '{"name": "kit", "agents": ["./agents/a.md"]}'
    files = {"agents/a.md": agent(), "agents/b.md": agent(name="b"), "agents/notes.md": "Notes"}
    box.write({".claude-plugin/plugin.json": manifest, **files})
    assert [[p.code for p in box.problems(name)] for name in files] == [[], ["not-loaded"], []]


def test_the_project_beats_the_user_and_a_built_in(box, cli):
    box.write({OWN: agent(), f"~/{OWN}": agent(), ".claude/agents/e.md": agent(name="Explore")})
    assert box.marks(f"~/{OWN}") == [("shadowed", "a")]
    assert box.marks(OWN) == box.marks(".claude/agents/e.md") == []
    rows = json.loads(cli("list", "--all", "--json").out)["commands"]
    assert [(r["kind"], r["level"], r["status"]) for r in rows if r["name"] == "a"] == [
        ("agent", "project", "active"),
        ("agent", "user", "shadowed"),
    ]
    assert "agent" not in {r["kind"] for r in json.loads(cli("list", "--json").out)["commands"]}
    assert "a (subagent)" in cli("list", "--all").out
    assert f"a is the subagent {OWN}" in cli("explain", "a").out
    assert box.expand("/a").outcome == "passthrough"


def test_check_counts_and_fixes_subagents(box, cli):
    box.write({OWN: "---\nname: a\ndescripton: Checks.\n---\nYou check.\n"})
    cli("check", "--fix")
    assert box.view().catalog.find_part("a").description == "Checks."
    result = cli("check")
    assert "Checked 1 file: no problems." in result.out + result.err


def test_an_edit_is_swapped_in_unless_it_renames_the_subagent(box):
    box.write({OWN: agent()})
    project, key = box.snapshot(), file_key(str(box.path(OWN)))
    edited = project.with_file(SourceFile.unsaved(key, agent().replace("Checks", "Counts")))
    assert edited.views[0].catalog.find_part("a").description == "Counts."
    assert project.with_file(SourceFile.unsaved(key, agent(name="b"))) is None


def test_a_subagent_has_completion_hover_and_a_lens(box):
    text = agent("tools: Read")
    box.write({OWN: text})
    project, document = box.snapshot(), Document(text, file_key(str(box.path(OWN))))
    view, at = project.views[0], text.index("tools")
    assert "disallowedTools: " in [i.label for i in complete_in_file(view, document, at).items]
    assert "Without this key it has all" in describe_in_file(view, document, at)[1]
    assert [lens.title for lens in lenses(project, view, document)] == ["Subagent a: active"]


@pytest.mark.parametrize(
    ("lines", "marked"),
    [
        ("model: sonet", "sonet"),
        ("allowed-tools: Read, Webfetch", "Webfetch"),
        ("disable-model-invocation: true\nuser-invocable: false", "user-invocable"),
    ],
)
@pytest.mark.parametrize("name", [".claude/commands/a.md", ".claude/skills/a/SKILL.md"])
def test_a_command_or_skill_that_cannot_work_as_written(box, name, lines, marked):
    box.write({name: f"---\ndescription: d\n{lines}\n---\nGo"})
    assert box.marks(name) == [("frontmatter-value", marked)]


def test_a_workflow_is_a_command_and_a_helper_script_is_none(box):
    files = {
        "workflows/a.js": SWEEP,
        "workflows/helper.js": "export const a = 1",
        "workflows/late.js": "const a = 1\n" + SWEEP.replace("sweep", "late"),
        "commands/go.md": "---\ndescription: d\n---\nRun `/kit:sweep` first.",
    }
    box.write(PLUGIN | files)
    assert [[p.code for p in box.problems(name)] for name in files] == [[], [], ["not-loaded"], []]
    [entry] = box.view(is_installed=True).catalog.named("kit:sweep")
    assert (entry.kind, entry.description) == ("workflow", "Sweeps.")
