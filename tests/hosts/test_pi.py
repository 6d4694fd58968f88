"""What the recorded cases cannot show: pi's diagnostics, terminal and detection."""

import json
import time

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.index.documents import Document
from slash_lsp.project.detect import prompting_host

A = ".pi/prompts/a.md"
SKILL = ".pi/skills/a/SKILL.md"
HEADER = "---\ndescription: d\n---\n"


@pytest.fixture(autouse=True)
def on_pi(box):
    box.host = "pi"


def fixed(box, name):
    (problem,) = box.problems(name)
    box.write({name: apply_edits(box.path(name).read_text(), problem.fixes[0].edits)})
    return box.path(name).read_text()


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("---\na: 1\na: 2\n---\nGo", [("frontmatter-syntax", "a")]),
        ('---\r\na: "b\r\nc"\r\n---\r\nGo', [("frontmatter-syntax", 'c"')]),
        ("---\nargument-hint: [a] [b]\n---\n$@", [("frontmatter-syntax", "[a] [b]")]),
        ("---\nargument-hint: [a]\n---\n$@", [("frontmatter-value", "[a]")]),
        ("---\nargument-hint: <a>\n---\nGo", [("argument-mismatch", "<a>")]),
        ("---\nargument-hint: (no arguments)\n---\nGo", []),
        ("---\nargument-hint: <a> [b...]\n---\n${1:-x} ${@:2}", []),
        ("Fix $0", [("argument-mismatch", "$0")]),
        ("Status: !`git status`", [("not-replaced", "!`git status`")]),
        ("Others write `` !`git status` ``. Read @notes.md!", []),
    ],
)
def test_template_diagnostics(box, text, marks):
    assert box.write({A: text}).marks(A) == marks


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("---\nname: a\n---\nGo", [("frontmatter-value", "---")]),
        ("---\ndescription: 5\n---\nGo", [("frontmatter-value", "5")]),
        ("\n" + HEADER, [("frontmatter-syntax", "---")]),
        (HEADER + "Fix $ARGUMENTS", [("not-replaced", "$ARGUMENTS")]),
        (HEADER + "Templates use `$ARGUMENTS`. It costs $5.", []),
    ],
)
def test_skill_diagnostics(box, text, marks):
    assert box.write({SKILL: text}).marks(SKILL) == marks


def test_the_fix_for_a_price_keeps_it(box):
    box.write({A: "It costs $5.00 a month. $@"})
    assert fixed(box, A) == "It costs ${0:-$}5.00 a month. $@"
    assert (box.marks(A), box.expand("/a b").text) == ([], "It costs $5.00 a month. b")


def test_documents_among_skills_are_left_alone(box):
    box.write(
        {
            SKILL: HEADER,
            ".pi/skills/a/example/SKILL.md": "An example",
            ".pi/skills/notes.md": "Notes",
            ".agents/skills/group/README.md": "Notes",
        }
    )
    assert box.statuses() == {SKILL: "active"}


@pytest.mark.parametrize(
    ("files", "name", "reason"),
    [
        ({}, ".pi/prompts/git/pr.md", "does not read subfolders"),
        ({A: "A"}, ".pi/commands/b.md", "does not read this folder"),
        ({".pi/prompts/.ignore": "A.*"}, A, "`A.*` in"),
        ({}, ".agents/skills/a.md", "only as `a/SKILL.md`"),
    ],
)
def test_a_skipped_file_is_told_why(box, files, name, reason):
    (problem,) = box.write({**files, name: HEADER}).problems(name)
    assert (problem.code, reason in problem.message) == ("not-loaded", True)


@pytest.mark.parametrize("name", [".pi/settings.json", "~/.pi/agent/trust.json"])
def test_a_file_that_is_switched_off_gets_no_warning(box, name):
    value = {str(box.root): False} if "trust" in name else {"prompts": ["-prompts/a.md"]}
    box.write({name: json.dumps(value), A: "A"})
    assert (box.statuses(), box.marks(A)) == ({A: "not-loaded"}, [])


def test_most_built_ins_give_way_to_a_template_that_has_arguments(box):
    box.write({".pi/prompts/new.md": "New $1", ".pi/prompts/model.md": "Model $1"})
    lines = ("/new", "/new x", "/model x")
    assert [box.expand(line).text for line in lines] == [None, "New x", None]
    assert box.marks(".pi/prompts/model.md") == [("shadowed", "Model $1")]


def test_queued_messages_expand_templates_and_skills(box):
    box.write({A: "A $1", SKILL: HEADER + "Body"})
    assert box.expand("/a x", method="steer").text == "A x"
    assert box.expand("/skill:a", method="followUp").text.endswith("Body\n</skill>")
    assert box.expand("/mcp", method="steer").error.code == "extension-not-queueable"


@pytest.mark.parametrize(
    ("body", "message", "codes"),
    [
        ("Go", "/a b", ["argument-mismatch"]),
        ("$@", "/a if x:\n  y", ["argument-altered"]),
        ("$@", '/a "if x:\n  y"', []),
        ("$@", "/a it's\nfine", []),
    ],
)
def test_typed_arguments_that_are_lost_or_flattened(box, body, message, codes):
    problems = diagnose(box.write({A: body}).snapshot(), Document(message, is_chat=True))
    assert [problem.code for problem in problems] == codes


def test_a_folder_of_commands_is_read_as_templates(box):
    box.settings = {"commandDirs": ["prompts"]}
    assert box.write({"prompts/a.md": "A ${1:-b}"}).expand("/a").text == "A b"


def test_a_project_and_the_prompt_file_are_recognised(box, cli):
    box.write({A: "A"})
    assert "the host pi" in cli("init").out
    assert prompting_host("/tmp/pi-editor-Ab12Cd/prompt.md") == "pi"


def test_unclosed_defaults_take_linear_time(box):
    body = "${1:-" * 200_000
    started = time.process_time()
    assert box.write({A: body}).expand("/a").text == body
    assert time.process_time() - started < 5


def test_a_skill_that_is_not_read_is_not_said_to_lack_a_description(box):
    box.host = "pi"
    box.write({".pi/settings.json": '{"skills": ["~/notes"]}'})
    box.write({"~/notes/a/SKILL.md": "---\ndescription: d\n---\nA"})
    (entry,) = (entry for entry in box.view().catalog.entries if entry.path)
    assert "slash-lsp does not read it" in entry.reason
