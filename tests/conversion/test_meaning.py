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
        ("claude", "See @a.md", "copilot", "@a.md", "cannot put", "First read `a.md`, if it"),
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
    assert result["text"] == "Results: run `npm test` and use its output\n"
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


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("!`git status`", "Run `git status` and use its output.\n"),
        ("On !`git branch` now", "On (run `git branch` and use its output) now\n"),
        (
            "Use @a.md or @.env.staging, then @a.md",
            "First read `a.md` and `.env.staging`, where they exist.\n\n"
            "Use `a.md` or `.env.staging`, then `a.md`\n",
        ),
    ],
)
def test_an_inclusion_in_words_suits_its_place(box, convert, text, written):
    box.write({GO: text})
    assert convert("copilot")[GO]["text"] == written


@pytest.mark.parametrize(
    ("target", "verdict", "holds"),
    [
        ("opencode", "exact", "lint @a.md"),
        ("gemini", "exact", "@{a.md}"),
        ("pi", "adapted", "read"),
    ],
)
def test_a_file_is_attached_from_a_code_block_too(box, convert, target, verdict, holds):
    box.write({GO: "```\nlint @a.md\n@app.js\n```", "a.md": "A"})
    result = convert(target)[GO]
    assert (result["verdict"], holds in result["text"]) == (verdict, True)
    assert "\n@app.js\n" in result["text"]


def marked(text, result):
    """Return the source's text at each loss that lies within a line of the body."""
    lines = text.splitlines()
    ranges = (loss["range"].values() for loss in result["losses"])
    return {lines[a["line"]][a["character"] : b["character"]] for a, b in ranges if a["line"] > 3}


@pytest.mark.parametrize(
    ("body", "places"),
    [
        ("Move $1 to $2.\nKeep $1s.", {"$1", "$2"}),
        ("Explain the variance.\nIt is -$2 x 11,000 units = -$22,000.", {"$2"}),
        ("Write it so:\n```md\nStatus: !`git status`\n```", {"!`git status`"}),
    ],
)
def test_a_corrected_source_is_never_exact(box, convert, body, places):
    box.write({GO: (text := f"---\ndescription: Go\nargument-hint: <a> vs <b>\n---\n{body}")})
    result = convert("pi")[GO]
    assert (result["verdict"], marked(text, result)) == ("adapted", places)


SKILL = ".claude/skills/go/SKILL.md"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("host", "body", "places"),
    [
        ("opencode", "It costs $40.\nOr $500.\nRun ${CLAUDE_SKILL_DIR}/a", {"$40", "$500"}),
        (
            "copilot",
            "Fix $ARGUMENTS\n!`git log`\n!`git diff` @a.md\nRun ${CLAUDE_SKILL_DIR}/a",
            {"$ARGUMENTS", "!`git log`", "!`git diff`", "@a.md"},
        ),
    ],
)
def test_each_loss_of_a_file_that_is_read_in_place_is_named(
    box, convert, host, body, places, newline
):
    text = f"---\nname: go\ndescription: Go\n---\n{body}\n".replace("\n", newline)
    box.write({SKILL: text.encode()})
    result = convert(host)[SKILL]
    assert result["verdict"] == "adapted"
    assert marked(text, result) == {*places, "Run ${CLAUDE_SKILL_DIR}/a"}


def test_a_comment_that_the_target_drops_is_named(box, convert):
    box.write({GO: (text := "---\ndescription: Go\n---\nFill in:\n<!-- the cause -->\nThanks")})
    result = convert("xcsh")[GO]
    assert (result["verdict"], marked(text, result)) == ("adapted", {"<!-- the cause -->"})


def test_a_price_that_neither_host_replaces_is_no_loss(box, convert):
    box.write({SKILL: "---\nname: go\ndescription: Go\n---\nIt costs $5.00 a month."})
    assert convert("copilot")[SKILL]["verdict"] == "exact"


def test_a_file_that_fails_where_it_is_read_is_refused(box, convert):
    box.write({GO: "Write .card {{ color: red }}"})
    assert "already reads it, but it fails" in convert("xcsh", status=1)[GO]["said"]


def test_a_skill_that_cannot_be_typed_there_is_not_exact(box, convert):
    box.write({SKILL: "---\nname: Go Far\ndescription: Go\n---\nGo."})
    result = convert("opencode")[SKILL]
    assert (result["verdict"], "nobody can call" in result["said"]) == ("adapted", True)


@pytest.mark.parametrize(("files", "verdict"), [((), "exact"), (("setup/NOTES.md",), "adapted")])
def test_a_path_that_the_copy_cannot_follow_is_named(box, convert, files, verdict):
    box.write({GO: "Read [the notes](../setup/NOTES.md) first."})
    box.write({f".claude/{name}": "Notes" for name in files})
    result = convert("codex")[GO]
    assert (result["verdict"], "does not exist" in result["said"]) == (verdict, True)


def test_opencodes_closing_position_is_explained(box, convert):
    box.write({GO: "---\ndescription: Go\n---\nFix $0 in $ARGUMENTS"})
    assert convert("opencode")[GO]["text"].startswith("---\n# The closing $99 keeps")
