"""What omp's recorded cases cannot show: diagnostics, fixes, built-ins, scripts and detection."""

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.index.documents import Document
from tests.sandbox import script

A = ".omp/commands/a.md"


@pytest.fixture(autouse=True)
def on_omp(box):
    box.host = "omp"


def chat_marks(box, text):
    problems = diagnose(box.snapshot(), Document(text, is_chat=True))
    return [(problem.code, problem.span.of(text)) for problem in problems]


@pytest.mark.parametrize(
    ("text", "code", "underlined", "says"),
    [
        ("a {{ x | y }}", "template-syntax", "{{ x | y }}", "omp fails to run this command"),
        ("a {{x k=1}}", "template-syntax", "{{x k=1}}", "not a helper"),
        ("a {{log 1}}", "template-syntax", "{{log 1}}", "not a helper"),
        ("{{#if x.y}}{{log 1}}{{/if}}", "template-syntax", "{{log 1}}", "when it reaches this"),
        ("a {{! it's }}", "template-syntax", "{{! it's }}", "a quote"),
        ("{{#if args}}{{else if args}}{{/if}}", "template-syntax", "{{#if args}}", "of its own"),
        (" {{#if args}} \n{{> p}}\n{{/if}}", "template-syntax", "{{> p}}", "not a partial"),
        ("{{jtdToTypeScript 1}}", "template-syntax", "{{jtdToTypeScript 1}}", "cannot know"),
        ("a \\{{name}}", "template-drops-text", "{{name}}", 'write `{{default "{{"}}`'),
        ("a {{~args~}}", "template-drops-text", "{{~args~}}", "omp deletes"),
        ("{{#each args}}{{arg 1}}{{/each}}", "template-drops-text", "{{arg 1}}", "is empty"),
        ("`<!-- c -->`", "template-drops-text", "<!-- c -->", "omp deletes every HTML comment"),
        ("It costs $5.00", "literal-dollar", "$5", "omp replaces it"),
        ("---\nargument-hint: [a] [b]\n---\n$@", "frontmatter-syntax", "[a] [b]", "line alone"),
        ("See (@docs/gone.md)", "missing-file", "docs/gone.md", "docs/gone.md"),
        ('See @"gone.md"', "missing-file", "gone.md", "gone.md"),
    ],
)
def test_a_problem_says_what_omp_does(box, text, code, underlined, says):
    (problem,) = (one for one in box.write({A: text}).problems(A) if one.code == code)
    assert problem.span.of(text) == underlined
    assert says in problem.message


@pytest.mark.parametrize(
    "text",
    [
        "---\ndescription: Fix: a bug\n---\n$ARGUMENTS",
        "---\nargumentHint: <file>\n---\n$1",
        "{{args.0}} {{args/1}} {{lookup args 2}} {{this.arguments}}",
        "{{#if (arg 2)}}$1 $2{{else if args}}$1{{/if}}{{/if}}",
        "{{#each args}}{{@index}} {{this}} {{../arguments}}{{/each}}",
        'Keep {{default "{{"}}name}}, a \0 and me@example.md',
    ],
)
def test_what_omp_accepts_is_not_reported(box, text):
    assert box.write({A: text}).marks(A) == []


@pytest.mark.parametrize("text", ["a ${{ secrets.X }}", "`{{ a | b }}` and `{{c: 'd'}}`"])
def test_the_escape_keeps_a_foreign_tag(box, text):
    fix = box.write({A: text}).problems(A)[0].fixes[0]
    box.write({A: apply_edits(text, fix.edits)})
    assert (box.expand("/a").text, box.marks(A)) == (text, [])


@pytest.mark.parametrize(
    "text", ["{{#if 1}}" * 200, "{{" + "a (" * 200 + ")" * 200 + "}}", "{{#each @root}}" * 20]
)
def test_a_template_past_a_limit_is_refused(box, text):
    box.write({A: text + "{{/each}}" * text.count("#each")})
    assert box.expand("/a").error.code == "limit"


def test_a_nested_command_loses_its_short_name_without_a_warning(box):
    nested = ".claude/commands/team/pr.md"
    box.write({nested: "Nested", ".omp/commands/pr.md": "Own"})
    assert [box.expand(line).text for line in ("/pr", "/team:pr")] == ["Own", "Nested"]
    assert box.marks(nested) == []


def test_a_folder_that_needs_opting_in_says_so(box):
    box.write({"~/.claude/commands/a.md": "A"})
    assert "`enabledProviders`" in box.expand("/a").warnings[0]
    assert box.marks("~/.claude/commands/a.md") == []


def test_built_ins_and_bundled_commands_come_before_files(box):
    box.write({f".omp/commands/{name}.md": "Mine" for name in ("model", "q", "review", "todo")})
    lines = ("/model", "/model x", "/q", "/review", "/todo x")
    kinds = [box.expand(line).command.kind for line in lines]
    assert kinds == ["builtin", "file", "builtin", "custom", "builtin"]


def test_a_script_is_found_and_not_run_without_trust(box):
    box.write({".omp/commands/go/index.ts": script("return 'x'")})
    assert box.expand("/go").outcome == "not-run"


def test_only_a_skill_is_called_from_the_middle_of_a_message(box):
    box.write({A: "A", ".omp/skills/s/SKILL.md": "---\ndescription: d\n---\nS"})
    assert chat_marks(box, "Please /skill:s now") == []
    assert chat_marks(box, "Please /a now") == [("not-at-start", "/a")]


def test_typed_tags_are_altered_and_typed_dollars_are_not(box):
    box.write({A: "$ARGUMENTS"})
    assert chat_marks(box, "/a $$ $@ {{x}}") == [("argument-altered", "{{")]


def test_init_detects_omp(box, cli):
    box.write({A: "A"})
    cli("init")
    assert box.path(".slash-lsp.toml").read_text().startswith('host = "omp"')
