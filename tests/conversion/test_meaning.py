import pytest

from slash_lsp.hosts import host_names

SOURCES = {
    "claude": ".claude/commands/go.md",
    "gemini": ".gemini/commands/go.toml",
    "opencode": ".opencode/commands/go.md",
    "pi": ".pi/prompts/go.md",
    "xcsh": ".xcsh/commands/go.md",
    "copilot": ".github/prompts/go.prompt.md",
}
GO = SOURCES["claude"]


def toml(body):
    return f'prompt = """\n{body}\n"""\n'


@pytest.mark.parametrize(
    ("source", "text", "target", "written"),
    [
        ("claude", "Fix $0 at $1", "opencode", "Fix $1 at $2\n"),
        ("claude", "Fix $ARGUMENTS[1] of $0", "pi", "Fix $2 of $1\n"),
        ("claude", "Fix $0", "gemini", toml("Fix {{args}}")),
        ("claude", "Be brief.", "pi", "Be brief.\n\n$ARGUMENTS\n"),
        ("claude", "Pay \\$5 for $ARGUMENTS", "pi", "Pay ${0:-$}5 for $ARGUMENTS\n"),
        (
            "claude",
            "On !`git status`, see @a.md.",
            "gemini",
            toml("On !{git status}, see @{a.md}."),
        ),
        ("claude", '!`git diff "$ARGUMENTS"`', "gemini", toml("!{git diff {{args}}}")),
        ("claude", "Type `!` and `ls`", "opencode", "Type `! ` and `ls`\n"),
        ("claude", "See HEAD@{1}", "gemini", toml("See HEAD@{1}")),
        ("claude", 'A \\d or """', "gemini", "prompt = '''\nA \\d or \"\"\"\n'''\n"),
        ("pi", "{{name}} <!-- a --> $1", "xcsh", "\\{{name}} <{{!}}!-- a --> $1\n"),
        ("pi", "$1 then ${@:2}", "omp", "$1 then $@[2]\n"),
        ("xcsh", "{{arg 1}}0 <!-- gone --> \\{{x}}", "pi", "${1:-}0  {{x}}\n"),
        ("opencode", "Say $1", "gemini", toml("Say {{args}}")),
        ("copilot", "Use ${file}", "opencode", "Use ${file}\n"),
    ],
)
def test_exact(box, cli, convert, source, text, target, written):
    box.write({SOURCES[source]: text, "a.md": "A"})
    (result,) = convert(target).values()
    assert (result["verdict"], result["text"]) == ("exact", written), result["said"]
    assert cli("check", "--strict", "--host", target, result["target"]).status == 0


@pytest.mark.parametrize(
    ("source", "text", "target", "marked", "says", "holds"),
    [
        ("claude", "Fix $0 at $1", "gemini", "$0", "no placeholder", "Fix <argument 1> at <arg"),
        (
            "claude",
            "Fix $ARGUMENTS",
            "codex",
            "$ARGUMENTS",
            "no placeholders",
            "what the user typed",
        ),
        ("claude", "Fix $1 at $2", "pi", "$1", "not the first argument", "Fix $1 at $2"),
        ("claude", "Pay \\$40", "opencode", "$40", "cannot keep", "Pay $ 40"),
        ("claude", "See !`git status`", "pi", "!`git status`", "cannot run", "run `git status`"),
        ("claude", "See @a.md", "copilot", "@a.md", "cannot put", "`a.md` (read this file)"),
        ("claude", "!`git diff $ARGUMENTS`", "gemini", "!`git diff $ARGUMENTS`", "one word", "!{"),
        ("claude", "In ${CLAUDE_PROJECT_DIR}/x", "pi", "${CLAUDE_PROJECT_DIR}", "fill in", "./x"),
        ("claude", "---\nmodel: opus\n---\nGo", "opencode", "model", "left out", "Go"),
        (
            "claude",
            "---\ndisallowed-tools: Edit\n---\nGo",
            "pi",
            "disallowed-tools",
            "left",
            "Edit",
        ),
        ("pi", "On ${1:-main}", "opencode", "${1:-main}", "no defaults", "is missing, use main"),
        ("pi", "See @a.md $@", "opencode", "a.md", "also attaches", "@a.md"),
        ("xcsh", "A{{#if (arg 1)}} $1{{/if}}", "pi", "(arg 1)", "depends on", "A $1"),
        (
            "gemini",
            toml("!{cat {{args}}}"),
            "opencode",
            "!{cat {{args}}}",
            "escape",
            '"$ARGUMENTS"',
        ),
    ],
)
def test_a_loss_is_named_at_its_place(box, convert, source, text, target, marked, says, holds):
    box.write({SOURCES[source]: text, "a.md": "A"})
    (result,) = convert(target).values()
    assert result["verdict"] == "adapted"
    start, end = next(
        loss["range"] for loss in result["losses"] if says in loss["message"]
    ).values()
    assert text.split("\n")[start["line"]][start["character"] : end["character"]] == marked
    assert holds in result["text"]


def test_a_key_that_changes_nothing_is_a_loss_but_leaves_it_exact(box, convert):
    box.write({GO: "---\ndescription: 'Do: it'\nargument-hint: <x>\ntags: [a]\n---\nGo $0"})
    result = convert("gemini")[GO]
    assert (result["verdict"], len(result["losses"])) == ("exact", 2)
    assert result["text"] == 'description = "Do: it"\n' + toml("Go {{args}}")


def test_opencodes_highest_position_is_kept_from_taking_the_rest(box, convert, expand):
    box.write({GO: "Fix $0 in $ARGUMENTS"})
    assert convert("opencode")[GO]["verdict"] == "exact"
    assert expand("opencode", "/go a b") == expand("claude", "/go a b") == "Fix a in a b"


def test_keys_are_translated(box, convert):
    header = "description: Go\nsubtask: true\nmodel: anthropic/claude-opus-5-6"
    box.write({SOURCES["opencode"]: f"---\n{header}\n---\nGo $1 $2"})
    (result,) = convert("claude").values()
    header = (
        "description: Go\ndisable-model-invocation: true\ncontext: fork\nmodel: claude-opus-5-6"
    )
    assert (result["verdict"], result["text"]) == ("exact", f"---\n{header}\n---\n\nGo $0 $1\n")


def test_a_key_that_is_idle_in_the_source_gains_no_power(box, convert):
    box.write({SOURCES["pi"]: "---\nallowed-tools: Bash\n---\nRun !`rm -r x` $@"})
    (result,) = convert("claude").values()
    assert "allowed-tools" not in result["text"]
    assert "! `rm -r x`" in result["text"]


def test_claude_is_allowed_the_sources_shell_and_no_more(box, convert):
    box.write({SOURCES["gemini"]: toml("!{npm test} !{git status} !{make {{args}}}")})
    (result,) = convert("claude").values()
    assert "allowed-tools: Bash(npm test)\n" in result["text"]
    assert '!`npm test` !`git status` (run `make "$ARGUMENTS"`' in result["text"]


def test_shell_that_the_source_may_not_run_is_not_run_by_its_copy(box, convert):
    box.write({GO: "Results: !`npm test`"})
    result = convert("opencode")[GO]
    assert result["text"] == "Results: (run `npm test` and use its output)\n"
    assert "no permission" in result["said"]


@pytest.mark.parametrize(
    ("host", "typed"),
    [("opencode", "/git/pr"), ("gemini", "/git:pr"), ("pi", "/git-pr"), ("codex", "$git-pr")],
)
def test_names_and_calls_follow(box, convert, expand, host, typed):
    box.write({".claude/commands/git/pr.md": "Open it", GO: "Then run `/git:pr`."})
    results = convert(host)
    assert results[".claude/commands/git/pr.md"]["typed"] == typed
    assert "Open it" in expand(host, typed)
    assert f"Then run `{typed}`." in results[GO]["text"]
    assert convert(host, "--check", GO)[GO]["text"] == results[GO]["text"]


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("target", host_names())
def test_from_and_to_every_host(box, convert, expand, source, target):
    box.write({SOURCES[source]: toml("Café") if source == "gemini" else "Café"})
    (result,) = convert(target).values()
    assert result["verdict"] == "exact"
    assert "Café" in expand(target, result["typed"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_gives_the_clean_files_copy(box, convert, encoding):
    box.write({GO: (text := "---\ndescription: Café\n---\nFix $0\n\n\tnow\n")})
    convert("opencode")
    box.write({GO: text.replace("\n", "\r\n").encode(encoding)})
    convert("opencode", "--check")
