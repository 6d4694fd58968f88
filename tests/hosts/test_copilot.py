import json

import pytest

from slash_lsp.edits.naming import new_command, renaming
from slash_lsp.index.references import project_texts

PROMPT = ".github/prompts/a.prompt.md"
SKILL = ".github/skills/a/SKILL.md"


@pytest.fixture(autouse=True)
def copilot(box):
    box.host = "copilot"


def headed(header):
    return f"---\n{header}\n---\nBody.\n"


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (headed("argument-hint: [a] [b]\nname: b"), [("frontmatter-syntax", "[a] [b]")]),
        (headed("description: 'it's'"), [("frontmatter-syntax", "'it's'")]),
        (headed("description: D\nstray\nname: b"), [("frontmatter-syntax", "stray")]),
        (headed("name:b"), [("frontmatter-syntax", "name:b")]),
        (headed('description: "open\nname: b'), [("frontmatter-syntax", '"')]),
        (headed("tools: [a, b\nname: b"), [("frontmatter-syntax", "[")]),
        ("---\nname: b\nBody.\n", [("frontmatter-syntax", "---")]),
        ("\ufeff" + headed("name: b"), [("frontmatter-syntax", "---")]),
        (headed("argument-hint: [file]"), [("frontmatter-value", "[file]")]),
        (headed("descripton: D"), [("frontmatter-value", "descripton")]),
        (headed("agent: nobody"), [("frontmatter-value", "nobody")]),
        (headed("a: " + "[" * 200), [("limit", "---")]),
        ("Fix $ARGUMENTS.", [("not-replaced", "$ARGUMENTS")]),
        ("Fix issue $1 with priority $2.", [("not-replaced", "$1"), ("not-replaced", "$2")]),
        ("It costs $1 a month. Run `echo $1`.", []),
        ("From $1 to $2 is less of a step than from $20 to $40.", []),
        ("The market is $1.54B, at $1/1000 calls.", []),
        ("See !`git diff`.", [("not-replaced", "!`git diff`")]),
        ("Use #tool:readFile now.", [("not-replaced", "#tool:readFile")]),
        (headed("description: Use it: now\nagent: ask\ntools: ['a', b]\nmodel: [x, y]"), []),
        (headed("description: >\n  Long\n\n# A comment\ntools:\n- a\nargument-hint: <a> [b]"), []),
        ("Ask for ${input:name}. `$ARGUMENTS` costs $1. #tool:read/readFile #tool:mine", []),
    ],
)
def test_diagnostics(box, text, marks):
    assert box.write({PROMPT: text}).marks(PROMPT) == marks


def test_a_custom_agent_is_known(box):
    box.write({PROMPT: headed("agent: Rev"), ".github/agents/r.agent.md": headed("name: Rev")})
    assert box.marks(PROMPT) == []


def test_near_misses_are_reported_and_instructions_are_not(box):
    misses = (".github/prompts/b.md", ".github/prompts/x/c.prompt.md", ".github/prompt/d.prompt.md")
    box.write(dict.fromkeys((*misses, "~/.config/Code/User/prompts/e.instructions.md"), "Text"))
    assert box.statuses() == dict.fromkeys(misses, "not-loaded")


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        (".github/prompts/explain.prompt.md", ["shadowed"]),
        (".github/skills/plan/SKILL.md", ["shadowed"]),
        (".github/prompts/plan.prompt.md", []),
        (".github/skills/init/SKILL.md", []),
    ],
)
def test_names_that_come_with_chat(box, name, codes):
    box.write({name: headed("description: D")})
    assert [code for code, _ in box.marks(name)] == codes


def test_new_and_renamed_files_end_in_prompt_md(box):
    view = box.write({PROMPT: "Text"}).view()
    wanted = str(box.path(".github/prompts/b.prompt.md"))
    assert new_command(view, "/b")[0] == wanted
    assert renaming(view.catalog.named("a")[0], "b").move[1] == wanted


def test_what_is_put_around_a_skill_is_no_portability_finding(box):
    name = ".claude/skills/a/SKILL.md"
    box.host, box.settings = "claude", {"alsoCheck": ["copilot"]}
    assert box.write({name: headed("description: D")}).marks(name) == []
    box.write({name: headed("description: D") + "Fix $ARGUMENTS now."})
    assert box.marks(name) == [("portability", "$ARGUMENTS")]


@pytest.mark.parametrize(
    ("name", "host"), [(PROMPT, "copilot"), (SKILL, "copilot"), (".github/workflows/a.yml", None)]
)
def test_init_needs_more_than_a_github_folder(box, cli, name, host):
    box.write({name: headed("description: D")})
    assert (cli("init").status, box.snapshot().settings.stored_host) == (0, host)


def test_a_github_folder_marks_no_project(cli):
    described = json.loads(cli("--describe").out)
    assert ".github" not in described["projectMarkers"]
    assert "**/.github/prompts/**/*.prompt.md" in described["files"]


def test_only_a_github_folder_with_prompts_makes_a_nested_project(box, cli):
    box.write({f"web/{PROMPT}": "Fix $ARGUMENTS", "web/b.md": "/a", "lib/.github/b.md": "/a"})
    assert "not-replaced" in cli("check", "--host", "copilot", "web").out
    snapshot = box.snapshot()
    texts = project_texts(snapshot, snapshot.views[0], {})
    assert [box.short(path) for path, _ in texts] == ["lib/.github/b.md"]
