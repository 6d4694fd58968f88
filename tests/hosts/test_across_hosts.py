import json
import re
from pathlib import Path

import pytest

import slash_lsp
from slash_lsp import hosts

A = ".claude/commands/a.md"


@pytest.mark.parametrize(
    ("host", "other", "name", "text", "underlined", "says"),
    [
        ("xcsh", "claude", A, "Fix $1", "$1", "On claude, `$1` is argument 2, not argument 1."),
        ("xcsh", "claude", A, "Fix $0", "$0", "On claude, `$0` is argument 1, not deleted."),
        ("xcsh", "claude", A, "Do $@", "$@", "is plain text, not all the arguments"),
        ("xcsh", "claude", A, "Do {{join args}}", "{{join", "the model gets `{{join args}}"),
        ("claude", "xcsh", A, "Use ${{ secrets.X }}", "${{", "gets `$` where here"),
        ("claude", "xcsh", A, "Status: !`git status`", "git status", "is sent as text"),
        (
            "claude",
            "xcsh",
            A,
            "Fix $ARGUMENTS[0]",
            "$ARGUMENTS[0]",
            "is all the arguments, not argument 1",
        ),
        ("claude", "xcsh", A, "Go {{.Name}}", "{{.Name}}", "this command fails"),
        ("claude", "xcsh", ".claude/commands/git/pr.md", "PR", "PR", "does not load"),
        ("claude", "xcsh-17", ".claude/commands/git/pr.md", "PR", "PR", "is `/pr`, not `/git:pr`"),
        ("claude", "xcsh", ".claude/commands/plan.md", "P", "P", "runs the built-in"),
        ("claude", "opencode", ".claude/skills/a/SKILL.md", "Bare", "Bare", "has no `name`"),
    ],
)
def test_portability(box, host, other, name, text, underlined, says):
    box.host, box.settings["alsoCheck"] = host, [other]
    (problem,) = (p for p in box.write({name: text}).problems(name) if p.code == "portability")
    assert (problem.span.of(text), says in problem.message) == (underlined, True), problem.message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (A, "Plain text.\n\n\n\n- a  \n\n| a | b |\n|-----|:----:|\n"),
        (A, "---\ndescription: d\n---\n\nDo $ARGUMENTS\n"),
        (".claude/skills/a/SKILL.md", "---\nname: a\ndescription: d\n---\nSteps\n"),
        (".xcsh/commands/a.md", "Only xcsh reads this: $1"),
    ],
)
def test_no_portability_warning(box, name, text):
    box.settings["alsoCheck"] = ["claude", "opencode", "gemini", "codex", "xcsh"]
    assert box.write({name: text}).marks(name) == []


def test_fix_leaves_a_shared_body_alone(box, cli):
    box.write({A: "${{ a }}", ".slash-lsp.toml": 'alsoCheck = ["claude"]'})
    cli("check", "--fix")
    assert box.path(A).read_text() == "${{ a }}"


@pytest.mark.usefixtures("xcsh_user")
def test_compare_marks_the_differences(box, cli):
    box.write({A: "Same line\nFix $1", ".claude/commands/git/pr.md": "PR"})
    out = cli("compare", "/a x y", "--with", "claude").out
    assert re.search(r"│   Same line +│   Same line +│\n│ ! Fix x +│ ! Fix y +│", out), out
    out = cli("compare", "/git:pr").out
    assert "xcsh-17: that file is called /pr." in out
    assert "gemini: no such command." in out
    assert (
        json.loads(cli("compare", "/a x y", "--json").out)["claude"]["text"] == "Same line\nFix y"
    )


@pytest.mark.usefixtures("xcsh_user")
def test_compare_does_not_call_two_failures_the_same_text(box, cli):
    box.write({A: "{{#if"})
    assert cli("compare", "/a", "--with", "xcsh-17").out.endswith("No host gives any text.\n")


def test_init_writes_what_it_finds_and_never_overwrites(box, cli):
    box.write({A: "A", ".gemini/settings.json": "{}"})
    assert cli("init").status == 0
    settings = box.view().settings
    assert (settings.host, settings.also_check) == ("claude", ("gemini",))
    assert (cli("init", "--host", "codex").status, box.view().settings) == (1, settings)


def test_no_host_is_named_in_code_outside_hosts():
    names = "|".join(hosts.host_names())
    package = Path(slash_lsp.__file__).parent
    sources = (
        path for path in package.rglob("*.py") if "hosts" not in path.relative_to(package).parts
    )
    assert [
        path.name for path in sources if re.search(f'"(?:{names})"', path.read_text("utf-8"))
    ] == []


def test_init_looks_up_to_the_repositorys_root_and_prefers_a_folder_to_a_file(box, cli):
    box.write({".git/HEAD": "", ".opencode/commands/a.md": "A", "CLAUDE.md": "", "sub/x": ""})
    assert "the host opencode (found signs of opencode)" in cli("init", "--cwd", "sub").out
