import pytest

pytestmark = pytest.mark.usefixtures("xcsh_user")
NATIVE, CLAUDE = ".xcsh/commands/a.md", ".claude/commands/a.md"
BAD_HINT = "---\ndescription: d\nargument-hint: [a] [b]\n---\n$1 $2"


def test_invalid_yaml_is_fatal_in_a_native_command(box):
    (problem,) = box.write({NATIVE: BAD_HINT}).problems(NATIVE)
    assert (problem.severity, problem.span.of(BAD_HINT)) == ("error", "[a] [b]")
    assert "refuses to run" in problem.message
    assert box.expand("/a").error.message.startswith(f"{box.path(NATIVE)}:3: Invalid YAML")


@pytest.mark.parametrize(("host", "name"), [("xcsh", CLAUDE), ("xcsh-17", NATIVE)])
def test_invalid_yaml_is_a_warning_elsewhere(box, host, name):
    box.host = host
    (problem,) = box.write({name: BAD_HINT}).problems(name)
    assert problem.severity == "warning"
    assert "falls back" in problem.message
    assert "Invalid YAML" in box.expand("/a x y").warnings[0]


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("---\r\n<!-- c -->a:\tb\r\nx: 😀: y\r\n---\r\nB", [("frontmatter-syntax", "😀: y")]),
        ("---\na: 1\nstray line\nb: 2\n---\nB", [("frontmatter-syntax", "stray line")]),
        ('---\na: "open\n  more\n---\nB', [("frontmatter-syntax", '"open')]),
        ("---\ndescription: never closed\nB", [("frontmatter-syntax", "---")]),
        ("\n---\ndescription: late\n---\nB", [("frontmatter-syntax", "---")]),
        (
            "---\ndescription:Review\nmodel: m\n---\nB",
            [("frontmatter-syntax", "description:Review")],
        ),
        ("---\ndescription:tight\n---\nB", [("frontmatter-syntax", "description:tight")]),
        ("---\na: " + "[" * 101 + "]" * 101 + "\n---\n", [("limit", "[")]),
        ("---\ncontent: a\nhandler: b\n1: c\nd: a\u2028b\n---\nB", []),
        ("---\n\nA rule, then prose.", []),
        ("<!-- c -->\r\nA\r\n$1 {{.Name}} B", [("template-syntax", "{{.Name}}")]),
        ("{{#if args}}open", [("template-syntax", "{{#if args}}")]),
        ("{{#if args}}x{{/each}}", [("template-syntax", "{{/each}}")]),
        ("a {{else}} b", [("template-syntax", "{{else}}")]),
        ("a {{ never\nclosed", [("template-syntax", "{{ never")]),
        ("{{shout args}}", [("template-syntax", "{{shout args}}")]),
        ("{{#if $1}}x{{/if}}", [("template-syntax", "{{#if $1}}")]),
        ("{{hline 1}}", [("template-syntax", "{{hline 1}}")]),
        ('{{#when (arg 1) "==" "x"}}{{shout 1}}{{/when}}', [("template-syntax", "{{shout 1}}")]),
        ("{{#if false}}{{shout 1}}{{/if}}", []),
        ("a\0b", [("template-syntax", "\0")]),
        ("{{#if args}}" * 101 + "{{/if}}" * 101, [("limit", "{{#if args}}")]),
        ("{{#if args}}" * 100 + "{{/if}}" * 100, []),
        ('{{#when "$@" "==" "x"}}\\{{.Name}}{{/when}}', []),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_ranges(box, text, marks):
    assert box.write({CLAUDE: text}).marks(CLAUDE) == marks


def test_a_failure_caused_by_the_arguments_says_so(box):
    error = box.write({NATIVE: "Say $1"}).expand("/a {{.x}}").error
    assert error.code == "template-syntax"
    assert "typed arguments" in error.message


def test_a_host_internal_helper_is_a_clear_error(box):
    error = box.write({NATIVE: "{{anchor 1}}"}).expand("/a").error
    assert (error.code, "internal to xcsh" in error.message) == ("not-modelled", True)


def test_shadowing_is_shown_on_both_files(box):
    box.write({NATIVE: "Winner\nline", CLAUDE: "Loser\nline"})
    assert box.marks(NATIVE) == [("shadows", "Winner")]
    (problem,) = box.problems(CLAUDE)
    assert problem.message == (
        "`/a` runs .xcsh/commands/a.md (via OMP Project), not this file. "
        "xcsh ranks the OMP provider above Claude Code. Rename or remove one of them."
    )
    assert problem.related[0].path == str(box.path(NATIVE))
