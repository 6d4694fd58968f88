"""Each diagnostic of command files: where it fires, where it must not, and what its fix does."""

import pytest

from slash_lsp.base.text import Span, apply_edits
from slash_lsp.features.code_actions import fixes_at
from slash_lsp.index.documents import Document

pytestmark = pytest.mark.usefixtures("xcsh_user")
A = ".claude/commands/a.md"


def headed(header, body="Body"):
    return f"---\n{header}\n---\n{body}"


def hinted(hint, body):
    return headed(f'argument-hint: "{hint}"', body)


FIRES = {
    "frontmatter-value": [
        (headed("description: [a, b]"), "[a, b]"),
        (headed("description: 42"), "42"),
        (headed("description:"), "description"),
        (headed("description: Fix bug #12"), "Fix bug #12"),
        (headed("descripton: d"), "descripton"),
        (headed("Description: d"), "Description"),
        (headed("argument_hint: x"), "argument_hint"),
        (headed("argumentHint: x"), "argumentHint"),
    ],
    "template-drops-text": [
        ("token: ${{ secrets.X }}", "{{ secrets.X }}"),
        ("{{#if verbose}}More{{/if}}", "{{#if verbose}}"),
        ("{{#raw}}x{{/raw}}", "{{#raw}}"),
        ("{{#each args}}{{arguments}}{{/each}}", "{{arguments}}"),
        ("{{#each args}}{{arg 1}}{{/each}}", "{{arg 1}}"),
        ("{{ . }}", "{{ . }}"),
        ("```html\r\n<!-- a\r\nb -->\r\n```", "<!-- a\r\nb -->"),
        ("Add `<!-- toc -->` here", "<!-- toc -->"),
    ],
    "literal-dollar": [
        ("It costs $40. $ARGUMENTS", "$40"),
        ("Under $1.50", "$1"),
        ("Plans from $2/month", "$2"),
        ("Fix $1 for $5", "$5"),
        ("It costs $0", "$0"),
        ("Fix $1\n```sh\nls | awk -F: '{print $1}'\n```", "$1"),
        ("```sh\nawk '{\n  print $2\n}'\n```", "$2"),
        ('```bash\ngreet() {\n  echo "${X}" "$1"\n}\n```', "$1"),
        ('```\n#!/bin/sh\nexec tool "$@"\n```', "$@"),
        ("$ARGUMENTS\n```bash\necho $1\n```", "$1"),
        ("```sql\nselect * from t where id = $1\n```", "$1"),
        ("Run `SELECT a FROM t WHERE b = $2`", "$2"),
        ('$ARGUMENTS\n```sh\nfor f in "$@"; do :; done\n```', "$@"),
        ("perl -pe 's/(a)/$1/'", "$1"),
    ],
    "argument-mismatch": [
        (hinted("<a>", "$1 $2"), "$2"),
        (hinted("<a> <b>", "$1"), '"<a> <b>"'),
        (hinted("<a>", "$1 {{arg 2}}"), "{{arg 2}}"),
        ("Only $2", "$2"),
        (hinted("<files...>", "$1"), '"<files...>"'),
        ("Move $ARGUMENTS[0]", "$ARGUMENTS[0]"),
        ("Fix ${ARGUMENTS}", "${ARGUMENTS}"),
        ("$1 and $3", "$3"),
        ("First is $0", "$0"),
    ],
}
ORDINARY = [
    headed("description: d\nowner: team\nmode: fast\nallowed-tools: Read\nname: other\nmodel: 4"),
    headed("description: d # a note\ndescription_fr: d\nargument-hint: [file]"),
    "Fix $1 in $2, then $ARGUMENTS",
    "```bash\ngit checkout $1 && awk -v n=$1 'BEGIN {print n}'\n```",
    "```sql\nSELECT * FROM $1\n```",
    hinted("<id>", "```sql\nSELECT * FROM t WHERE id = $1\n```"),
    hinted("<amount>", "Refund $1/month"),
    "Tag v$1.0, $HOME and ${1}",
    "Pay $1 to $2",
    "Bump to version $1.0",
    "```sh\necho ${1} $ARGS\n```",
    hinted("<from> to <to>", "$1 $3"),
    " ".join(f"${number}" for number in range(1, 13)),
    "<!-- a note to the team -->\n{{! and another }}Text \\{{kept}}",
    "{{#if args}}{{join args}}{{else}}None{{/if}}",
    "{{#each args as |word|}}{{@index}} {{word}} {{this}} {{length}} {{../arguments}} "
    "{{@root.args}}{{/each}}",
    '{{#*inline "p"}}{{k}}{{/inline}}{{> p k=1}}',
    hinted("<a> [b]", "$1 {{#if (arg 2)}}$2{{/if}}"),
    hinted("<a> [b]", "$ARGUMENTS"),
    hinted("<a> [b]", "Appended"),
    hinted("<a> [rest...]", "$1 $@[2]"),
    hinted("add <id> | list", "$1 $2"),
    hinted("<issue number>", "$1"),
]


@pytest.mark.parametrize(
    ("code", "text", "underlined"),
    [(code, *case) for code, cases in FIRES.items() for case in cases],
)
def test_fires(box, code, text, underlined):
    assert box.write({A: text}).marks(A) == [(code, underlined)]


@pytest.mark.parametrize("text", ORDINARY)
def test_stays_quiet(box, text):
    assert box.write({A: text}).marks(A) == []


@pytest.mark.parametrize(
    ("text", "title", "is_safe", "expansion"),
    [
        (headed("argument-hint: [a] [b]", "$1 $2"), "Quote the value", True, "x y"),
        (headed('description: Say: "it\'s"\nx: a: b'), "Quote the values", True, "Body\n\nx y"),
        (headed('description: "Open'), 'Add the closing `"`', False, "Body\n\nx y"),
        (headed("a: b\ndescription:\u00a0d"), "Use a plain space", True, "Body\n\nx y"),
        (headed("a: b\ntags: [x, y"), "Add the closing `]`", False, "Body\n\nx y"),
        (
            headed("description:Review\nmodel: m"),
            "Add a space after the colon",
            True,
            "Body\n\nx y",
        ),
        ("---\ndescription: d\ntags:\n  - a\nBody", "Close the frontmatter", False, "Body\n\nx y"),
        (headed("description: 42"), "Quote the value", True, "Body\n\nx y"),
        (headed("description: Bug #1"), "Quote the value", False, "Body\n\nx y"),
        (headed("descripton: d"), "Change to `description`", True, "Body\n\nx y"),
        (
            "\n" + headed("description: d"),
            "Remove the space before the frontmatter",
            False,
            "Body\n\nx y",
        ),
        ("$@ ${{ secrets.X }}", "Escape `{{`", True, "x y ${{ secrets.X }}"),
        ("$@ {{version}}", "Escape `{{`", False, "x y {{version}}"),
        ("$@ `git checkout {{branch}}`", "Escape `{{`", False, "x y `git checkout {{branch}}`"),
        ("$ARGUMENTS[1] $1", "Change to `$2`", False, "y x"),
        ("Fix $ARGUMENT", "Change to `$ARGUMENTS`", False, "Fix x y"),
        ("$@ {{.A}} {{.B}}", "Escape `{{` in 2 places", True, "x y {{.A}} {{.B}}"),
        ("$@ {{#if args}}", "Escape `{{`", False, "x y {{#if args}}"),
        ("$@ `<!-- c -->`", "Keep the comment", False, "x y `<!-- c -->`"),
        ("It costs $40", "Keep `$40` as text", False, "It costs $40\n\nx y"),
        (hinted("<a>", "$1 $2"), "Write the hint `<a> <arg2>`", False, "x y"),
        (hinted("<a> <b>", "$1"), "Write the hint `<a>`", False, "x"),
        ("$0 $1", "Renumber the placeholders", False, "x y"),
    ],
)
def test_a_fix_clears_its_diagnostic(box, text, title, is_safe, expansion):
    (problem,) = box.write({A: text}).problems(A)
    (fix,) = problem.fixes
    assert (fix.title, fix.safe) == (title, is_safe)
    assert box.write({A: apply_edits(text, fix.edits)}).marks(A) == []
    assert box.expand("/a x y").text == expansion


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1", hinted("<arg1>", "$1")),
        ("---\r\na: b\r\n---\r\n$1", '---\r\na: b\r\nargument-hint: "<arg1>"\r\n---\r\n$1'),
        (
            "---\n---\n$1 {{default (arg 2) 0}} $@",
            hinted("<arg1> [arg2] [more...]", "$1 {{default (arg 2) 0}} $@"),
        ),
    ],
)
def test_a_hint_is_written_from_the_placeholders(box, text, expected):
    view = box.write({A: text}).view()
    ((fix, _),) = fixes_at(box.snapshot(), [view], Document(text, str(box.path(A))), Span(0, 0))
    assert apply_edits(text, fix.edits) == expected


@pytest.mark.parametrize(
    ("name", "says", "proper"),
    [
        (".claude/commands/git/a.md", "subfolders", A),
        (".claude/commands/.a.md", "hidden", A),
        (".claude/commands/a.MD", "end in `.md`", A),
        (".claude/commands/a.md.txt", "end in `.md`", A),
        (".claude/command/a.md", "does not read this folder", A),
        ("~/.xcsh/commands/a.md", "does not read this folder", "~/.xcsh/agent/commands/a.md"),
        (".claude/commands/a b.md", "ends at a space", ".claude/commands/a-b.md"),
        (".claude/commands/local.md", "`local.md` in ", None),
    ],
)
def test_not_loaded_and_the_move_that_fixes_it(box, name, says, proper):
    (problem,) = box.write({name: "Text", ".gitignore": "local.md"}).problems(name)
    assert (problem.code, says in problem.message) == ("not-loaded", True)
    assert [box.short(fix.move[1]) for fix in problem.fixes] == ([proper] if proper else [])
    if proper:
        box.path(proper).parent.mkdir(parents=True, exist_ok=True)
        # In two steps, since wine ignores a move that changes only letter case.
        box.path(name).rename(box.path("moving")).rename(box.path(proper))
        assert box.marks(proper) == []


def test_ordinary_neighbours_and_disabled_commands_are_not_flagged(box, cli):
    names = [
        ".gitkeep",
        ".a.md.swp",
        "._a.md",
        "notes.txt",
        "git/README.md",
        "go/prompt.md",
        "off.md",
    ]
    box.write({f".xcsh/commands/{name}": "{{" for name in names})
    box.write({".xcsh/commands/go/index.js": "module.exports = () => ({name: 'go'})"})
    box.write({".xcsh/settings.json": '{"disabledExtensions": ["slash-command:off"]}'})
    assert "no problems" in cli("check").out


def test_a_shadowed_file_can_be_renamed_or_its_winner_opened(box):
    box.write({A: "Loser", "~/" + A: "Winner", ".claude/commands/a-project.md": "Taken"})
    rename, open_winner = box.problems(A)[0].fixes
    assert box.short(open_winner.open) == "~/" + A
    box.path(A).rename(rename.move[1])
    assert (box.expand("/a-project-2").text, box.marks("~/" + A)) == ("Loser", [])


def test_the_release_loses_a_second_header(box):
    box.host, name = "xcsh-17", ".codex/commands/a.md"
    assert box.write({name: headed("a: 1", "---\nOne\n---\nTwo")}).marks(name) == [
        ("template-drops-text", "---\nOne\n---\n")
    ]


def test_a_codes_severity_can_be_set_or_turned_off(box):
    box.write(
        {
            A: "{{x}} costs $40",
            ".slash-lsp.toml": '[severity]\nliteral-dollar = "error"\ntemplate-drops-text = "off"',
        }
    )
    assert [(problem.code, problem.severity) for problem in box.problems(A)] == [
        ("literal-dollar", "error")
    ]


def test_a_go_template_inside_a_block_is_not_fixed_unseen(box, cli):
    text = "{{#if args}}\n```\n{{if .Items}}{{.Name}}{{else}}none{{end}}\n```\n{{/if}}"
    box.write({A: text})
    assert (cli("check", "--fix").status, box.path(A).read_text()) == (1, text)


@pytest.mark.parametrize(("level", "count"), [("off", 1), ("warning", 200)])
def test_a_flood_of_one_code_does_not_hide_an_error(box, level, count):
    box.settings["severity"] = {"template-drops-text": level, "literal-dollar": "error"}
    box.write({".xcsh/commands/a.md": "{{x}}\n" * 300 + "It costs $40."})
    marks = box.marks(".xcsh/commands/a.md")
    assert (len(marks), marks[-1]) == (count, ("literal-dollar", "$40"))
