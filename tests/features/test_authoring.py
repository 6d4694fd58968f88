import pytest

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Span, apply_edits
from slash_lsp.edits.rename import checked_rename
from slash_lsp.features import authoring, signatures
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.features.lenses import lenses
from slash_lsp.index.documents import Document
from tests.sandbox import REGISTRY, cursor, registry

pytestmark = pytest.mark.usefixtures("xcsh_user")
A = ".claude/commands/a.md"
FILE = '---\nargument-hint: "<file> [focus]"\n---\n$1 {{#if (arg 2)}}$2{{/if}}'


def in_file(box, marked):
    text, offset = cursor(marked)
    return box.write({A: text}).views(), Document(text, str(box.path(A))), offset


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("---\ndescription: d\nar‸\n---\n", "argument-hint: ", "description: "),
        ("---\n‸", "description: ", "$1"),
        ("Fix $A‸", "$ARGUMENTS", "arg"),
        ("{{‸", "arg", "each"),
        ("{{#e‸", "each", "arg"),
        ("{{#if (‸", "len", "if"),
    ],
)
def test_completion(box, text, present, absent):
    labels = [item.label for item in complete(*in_file(box, text)).items]
    assert (present in labels, absent in labels) == (True, False)


def test_no_completion_in_prose(box):
    assert complete(*in_file(box, "---\na: b\n---\nWords‸")) is None


@pytest.mark.parametrize(
    ("at", "says"),
    [
        ("argument-hint", "beside the name"),
        ("$2", "Argument 2: `[focus]`."),
        ("arg 2", "counted from 1"),
        ("if (", "{{#if value}}"),
    ],
)
def test_hover(box, at, says):
    assert says in hover(*in_file(box, FILE.replace(at, at[0] + "‸" + at[1:]))).markdown


def test_tokens(box):
    (view,), document, _ = in_file(box, FILE + "‸")
    assert [(span.of(FILE), kind) for span, kind in authoring.tokens(view, document)] == [
        ("argument-hint", "property"),
        ("$1", "parameter"),
        ("if", "function"),
        ("arg", "function"),
        ("$2", "parameter"),
    ]


def lenses_of(box):
    (view,), document, _ = in_file(box, "A‸")
    return lenses(box.snapshot(), view, document)


def test_lenses(box):
    assert [lens.title for lens in lenses_of(box)] == [
        "/a: active",
        "Preview",
    ]
    box.write({"~/" + A: "Winner"})
    assert lenses_of(box)[0][:2] == (
        f"/a: shadowed by ~/{A} (via Claude Code User)",
        str(box.path("~/" + A)),
    )


@pytest.mark.parametrize(
    ("body", "message", "label", "active"),
    [
        (FILE, "/a ‸", "/a <file> [focus]", 0),
        (FILE, "/a 'x y‸'", "/a <file> [focus]", 0),
        (FILE, "/a x ‸", "/a <file> [focus]", 1),
        (FILE, "/a x y ‸", "/a <file> [focus]", None),
        ("$1 $ARGUMENTS costs $40", "/a x y z‸", "/a <arg1> [more...]", 1),
        ("", "/ssh remove ‸", "/ssh remove <name> [--scope project|user]", 0),
    ],
)
def test_signature(box, body, message, label, active):
    text, offset = cursor(message)
    found = signatures.signature(box.write({A: body}).view(), Document(text, is_chat=True), offset)
    assert (found.label, found.active) == (label, active)


def test_inlay_hints(box):
    text = "Run `/a 'x y' z extra`"
    hints = signatures.inlay_hints(box.write({A: FILE}).view(), Document(text), Span(0, len(text)))
    assert list(hints) == [(8, "file:"), (14, "focus:")]


def rename(box, old, new):
    view = box.view()
    return checked_rename(box.snapshot(), view, view.router.first_match(old).entry, new)[1]


@pytest.mark.parametrize(
    ("path", "text", "old", "moved", "edited"),
    [
        (A, "A", "/a", ".claude/commands/b.md", "A"),
        (".codex/commands/x.md", "---\nname: a\n---\n", "/a", None, "---\nname: b\n---\n"),
        (".claude/skills/a/SKILL.md", "S", "/skill:a", ".claude/skills/b", "S"),
        (".xcsh/extensions/e.ts", "pi.registerCommand('a')", "/a", None, "pi.registerCommand('b')"),
    ],
)
def test_what_a_rename_changes(box, path, text, old, moved, edited):
    fix = rename(box.write({path: text}), old, "/b")
    assert (fix.move and box.short(fix.move[1]), apply_edits(text, fix.edits)) == (moved, edited)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("/a", "mine", "would run ~/.claude/commands/mine.md"),
        ("/a", "plan", "would run the built-in"),
        ("/a", "sibling", "already exists"),
        ("/a", "local", "ignores it"),
        ("/kit:k", "b", "belongs to a plugin"),
        ("/init", "b", "belongs to the agent"),
        *(
            ("/a", name, "cannot be a name")
            for name in ("../b", "x/b", "x\\b", "..", "", "a b", ".b", "C:b", "nul")
        ),
    ],
)
def test_a_rename_is_refused(box, old, new, says):
    box.write(
        dict.fromkeys(
            [
                A,
                "~/.claude/commands/mine.md",
                ".claude/commands/sibling.md",
                "~/plugins/kit/commands/k.md",
            ],
            "x",
        )
    )
    with pytest.raises(InputError, match=says):
        rename(box.write({REGISTRY: registry(kit={}), ".gitignore": "local.md"}), old, new)
