import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.index.documents import Document


@pytest.fixture(autouse=True)
def commands(box):
    bodies = {
        "fix": "Fix $ARGUMENTS",
        "pair": '---\nargument-hint: "<a> [b]"\n---\n$1 $2',
        "bare": "$1 {{#if (arg 2)}}$2{{/if}}",
        "append": "Text",
        "broken": "---\na: b: c\n---\n",
        "swallow": "{{!}} the arguments {{!}}",
    }
    box.write({f".xcsh/commands/{name}.md": body for name, body in bodies.items()})


def problems(box, text, *, is_chat=True):
    return diagnose(box.snapshot(), Document(text, is_chat=is_chat))


@pytest.mark.parametrize(
    ("text", "code", "underlined", "says"),
    [
        ("/fxi it", "unknown-command", "/fxi", "as typed. Did you mean `/fix`?"),
        ("/swallow it", "argument-mismatch", "it", "Add one to its file."),
        ("/model gpt", "unknown-command", "/model", "takes no arguments"),
        ("Please /fix it", "not-at-start", "/fix", "sent as text"),
        ("Hello\n/fix it", "not-at-start", "/fix", "sent as text"),
        ("/pair", "argument-mismatch", "/pair", "lacks `<a>`"),
        ("/bare", "argument-mismatch", "/bare", "lacks argument 1."),
        ("  /pair a b c d\n", "argument-mismatch", "c d", "never sees `c d`"),
        ("/swallow x", "argument-mismatch", "x", "never sees"),
        ("/fix it's broken", "argument-altered", "it's", "reaches the model as `its`"),
        ('/append a 5" disk', "argument-altered", '5"', "opening a quote"),
        ('/fix print("hi")', "argument-altered", 'print("hi")', "as `print(hi)`"),
        ("/fix if x:\n    y", "argument-altered", "    ", "indentation is lost"),
        ("/fix echo $$", "argument-altered", "$$", "one `$`"),
        ("/fix {{name}}", "argument-altered", "{{", "Handlebars"),
        ("/broken", "frontmatter-syntax", "/broken", "cannot run"),
    ],
)
def test_fires(box, text, code, underlined, says):
    (problem,) = problems(box, text)
    assert (problem.code, problem.span.of(text)) == (code, underlined)
    assert says in problem.message


@pytest.mark.parametrize(
    "text",
    [
        *[
            "/usr/bin is odd",
            "/tmp",
            "/README.md",
            "/",
            "// note",
            "/42",
            "and/or",
            "See /fix/it or `/fix`",
        ],
        *["Log:\n```\n/fix\n```", "/pair a", "/pair 'a b' c", "/bare a", "/fix", "/plan it's fine"],
        *['/fix "it\'s" k="v w"', "/append $$ {{x}}", "/pair $$", "/fix \\{{x}}", "/fix $5"],
    ],
)
def test_stays_quiet(box, text):
    assert problems(box, text) == []


def test_other_documents_get_nothing(box):
    assert problems(box, "/nope\n/pair", is_chat=False) == []


@pytest.mark.parametrize(
    ("text", "expansion"),
    [
        ("/fxi it", "Fix it"),
        ("/fix it's broken", "Fix it's broken"),
        ("/fix {{name}}", "Fix {{name}}"),
        ("/fix $@", "Fix $@"),
        ("/fix $$", "Fix $$"),
    ],
)
def test_a_fix_clears_its_diagnostic(box, text, expansion):
    fixed = apply_edits(text, problems(box, text)[0].fixes[0].edits)
    assert (problems(box, fixed), box.expand(fixed).text) == ([], expansion)


@pytest.mark.parametrize(
    ("text", "path"),
    [("/novel x", ".xcsh/commands/novel.md"), ("/skill:novel", ".xcsh/skills/novel/SKILL.md")],
)
def test_the_missing_command_can_be_created(box, text, path):
    ((created, content),) = (fix.create for fix in problems(box, text)[0].fixes)
    assert box.short(created) == path
    box.write({path: content})
    assert (problems(box, text), box.marks(path), box.expand(text).outcome) == ([], [], "expanded")


def test_an_unknown_command_points_at_a_file_that_did_not_load(box):
    (problem,) = problems(box.write({".claude/commands/git/pr.md": "PR"}), "/pr")
    assert "git/pr.md does not answer: xcsh does not read subfolders" in problem.message


@pytest.mark.parametrize(("host", "codes"), [("opencode", ["not-at-start"]), ("xcsh-17", [])])
def test_a_leading_space_matters_where_the_host_does_not_trim(box, host, codes):
    box.host = host
    box.write({".opencode/commands/go.md": "Go $ARGUMENTS"})
    assert [problem.code for problem in problems(box, " /go x")] == codes
    assert box.expand(" /go x").outcome == ("passthrough" if codes else "expanded")
