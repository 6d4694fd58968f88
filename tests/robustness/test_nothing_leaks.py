"""No output shows a secret that a project's files point at, and no project's program runs."""

import json
import os

import pytest

SECRET = "hunter2Zq9"
RULE = "*.pem\n"
NAMES_IT = "[core]\n\texcludesFile = ~/rules\n"
HIDING = {
    "default": {"~/.config/git/ignore": RULE},
    "global": {"~/.gitconfig": NAMES_IT, "~/rules": RULE},
    "xdg": {"~/.config/git/config": NAMES_IT, "~/rules": RULE},
    "repository": {".git/config": NAMES_IT, "~/rules": RULE},
    "last wins": {"~/.gitconfig": f"[core]\nexcludesfile=~/old\n{NAMES_IT}", "~/rules": RULE},
    "quoted": {"~/.gitconfig": '[Core] excludesfile = "~/a #b" ; mine\r\n', "~/a #b": RULE},
    "include": {"~/.gitconfig": "[include]\npath = more\n", "~/more": NAMES_IT, "~/rules": RULE},
    "includeIf": {
        "~/.gitconfig": '[includeIf "gitdir:/"]\npath = ~/more\n[include]\npath = .gitconfig\n',
        "~/more": NAMES_IT,
        "~/rules": RULE,
    },
    "exclude": {".git/info/exclude": RULE},
    "any case": {".git/config": "[core]\nignorecase = true\n", ".gitignore": "Keys/*.PEM\n"},
    "named class": {".gitignore": "key.[[:alpha:]]em\n"},
    "worktree": {
        ".git": "gitdir: ../main/.git/worktrees/w\n",
        "/main/.git/worktrees/w/commondir": "../..\n",
        "/main/.git/info/exclude": RULE,
    },
    "submodule": {"keys/.git": "gitdir: ../.git/modules/k\n", ".git/modules/k/info/exclude": RULE},
}


def including_a_key(box, files):
    command = {"command": {"go": {"template": "Use {file:keys/key.pem}"}}}
    box.write({"opencode.json": json.dumps(command), "keys/key.pem": SECRET} | files)
    box.write({} if ".git" in files else {".git/HEAD": ""})


@pytest.mark.parametrize("options", [(), ("--no-home",)])
@pytest.mark.parametrize("way", HIDING)
def test_a_preview_leaves_out_whatever_git_ignores(box, cli, way, options):
    including_a_key(box, HIDING[way])
    assert cli("expand", "--host", "opencode", *options, "/go").out == "Use {file:keys/key.pem}\n"


@pytest.mark.parametrize(
    "files",
    [
        {".git/config": "[core]\nignorecase = false\n", ".gitignore": "*.PEM\n*.[[:digit:]]em\n"},
        {"~/.config/git/ignore": RULE, ".gitignore": "!key.pem\n"},
        {"~/.config/git/ignore": RULE, "~/.gitconfig": NAMES_IT},
        {"~/.gitconfig": "[alias]\nexcludesfile = ~/rules\n", "~/rules": RULE},
    ],
)
def test_a_preview_includes_what_git_would_track(box, cli, files):
    including_a_key(box, files)
    assert cli("expand", "--host", "opencode", "/go").out == f"Use {SECRET}\n"


FORMATS = [("check", "--format", name) for name in ("text", "json", "sarif", "github")]
REPORTS = [*FORMATS, ("list", "--all"), ("explain", "x"), ("check", "--diff")]
ALL = [*REPORTS, ("list", "--all", "--json"), ("expand", "/x")]


def printed(cli, commands, *options):
    results = [cli(*command, *options) for command in commands]
    assert not any("usage:" in result.err for result in results)
    return "".join(result.out + result.err for result in results)


@pytest.fixture(autouse=True)
def no_real_agent(box, monkeypatch):
    monkeypatch.setenv("PATH", str(box.path("/bin")))


NO_COMMA = f'{{"env": {{"KEY": "{SECRET}" "B": 1}}}}'
CODEX = "~/.codex/config.toml"


@pytest.mark.parametrize(
    ("host", "name", "text", "cause"),
    [
        ("claude", ".claude/settings.local.json", NO_COMMA, "Expecting ',' delimiter"),
        ("claude", "~/.claude/settings.json", f'["{SECRET}"]', "keys and values"),
        ("codex", CODEX, f'env = {{ A = "{SECRET}" B = 1 }}', "Unclosed inline table"),
        ("codex", CODEX, f"[a.{SECRET}]\n[a.{SECRET}]\n", "Cannot declare a key twice"),
        ("codex", CODEX, f"a = {{ {SECRET} = 1, {SECRET} = 2 }}", "Duplicate inline table key."),
        ("codex", CODEX, f"{SECRET}\n", "Expected '='"),
        ("gemini", ".gemini/settings.json", NO_COMMA, "Invalid JSON"),
        ("copilot", ".vscode/settings.json", NO_COMMA, "Invalid JSON"),
        ("pi", "~/.pi/agent/settings.json", NO_COMMA, "Invalid JSON"),
        ("omp", "~/.omp/agent/config.yml", f"key: !{SECRET}!a b", "Invalid YAML"),
        ("omp", "~/.omp/agent/config.yml", f"key: {SECRET}: a", "Invalid YAML"),
        ("opencode", "opencode.json", NO_COMMA, "Invalid JSON"),
        (
            "opencode",
            "opencode.json",
            f'{{"key": "{SECRET}", "command": {{"x": {{"template": "{{file:gone}}"}}}}}}',
            "does not exist",
        ),
    ],
)
def test_a_fault_in_settings_is_placed_and_not_quoted(box, cli, host, name, text, cause):
    box.write({name: text})
    report = cli("check", "--host", host).out
    assert f"{name}:" in report and cause in report
    assert SECRET not in printed(cli, [*ALL, ("check", "--write-baseline", "b")], "--host", host)
    assert SECRET not in printed(cli, [("doctor",)], "--host", host)
    assert SECRET not in box.path("b").read_text()


@pytest.mark.parametrize("name", [".slash-lsp.toml", ".claude-plugin/plugin.json"])
def test_a_public_file_is_quoted_unless_it_is_a_link(box, cli, name):
    box.write({name: SECRET})
    assert SECRET in cli("check").out
    box.path(name).rename(box.path("~/token"))
    box.write({name: {"symlink": box.path("~/token")}})
    assert SECRET not in printed(cli, ALL)


X = ".claude/commands/x.md"
PRIVATE = f"{SECRET} costs $1.50 @./{SECRET}.md {{{{#{SECRET}\n"
DESCRIBED = f"---\nname: {SECRET}\ndescription: {SECRET}\n{SECRET}: 1\n---\n{PRIVATE}"


def link(box, name, target, text=PRIVATE, inside=""):
    box.write({target + inside: text, name: {"symlink": box.path(target)}})


@pytest.mark.parametrize("options", [(), ("--no-home",)])
@pytest.mark.parametrize(
    ("host", "name", "target", "inside"),
    [
        ("claude", X, "~/.ssh/id_rsa", ""),
        ("claude", X, "~/notes/bank.md", ""),
        ("claude", X, "/etc/token", ""),
        ("claude", X, ".env", ""),
        ("claude", X, ".git/config", ""),
        ("claude", X, "ignored.pem", ""),
        ("claude", ".claude/commands", "~/notes", "/x.md"),
        ("claude", ".claude/commands/sub", "~/notes", "/x.md"),
        ("claude", ".claude/skills/x/SKILL.md", "~/notes/bank.md", ""),
        ("codex", ".agents/skills/x", "~/notes", "/SKILL.md"),
        ("xcsh", ".xcsh/commands/x.md", "~/.netrc", ""),
        ("gemini", ".gemini/commands/x.toml", CODEX, ""),
        ("opencode", ".opencode/commands/x.md", "~/.netrc", ""),
        ("copilot", ".github/prompts/x.prompt.md", "~/.netrc", ""),
        ("omp", ".omp/commands/x.md", "~/.netrc", ""),
    ],
)
def test_a_link_to_a_secret_is_named_and_not_read(box, cli, host, name, target, inside, options):
    link(box.write({".gitignore": RULE}), name, target, DESCRIBED, inside)
    assert SECRET not in printed(cli, ALL, "--host", host, *options)
    check = cli("check", "--strict", "--host", host, *options)
    assert check.status == 1 and "It leads out of the project" in check.out


def test_a_link_is_not_read_from_a_subfolder_of_a_project_without_git(box, cli):
    link(box.write({"web/a": ""}), X, "~/.ssh/id_rsa")
    output = printed(cli, ALL, "--host", "claude", "--cwd", "web")
    assert SECRET not in output and "It leads out of the project" in output


@pytest.mark.parametrize("files", [{}, {"~/.git/HEAD": ""}])
def test_a_link_is_not_read_in_a_project_below_home(box, cli, files):
    link(box.write(files), f"~/src/clone/{X}", "~/src/notes.md")
    output = printed(cli, ALL, "--host", "claude", "--cwd", str(box.path("~/src/clone")))
    assert SECRET not in output and "It leads out of the project" in output


def test_a_link_is_not_read_from_a_worktrees_main_checkout(box, cli):
    link(box.write(HIDING["worktree"]), f"/main/{X}", "~/.ssh/id_rsa")
    output = printed(cli, ALL, "--host", "claude")
    assert SECRET not in output and "It leads out of the project" in output


@pytest.mark.parametrize("options", [(), ("--no-home",)])
@pytest.mark.parametrize(
    "files",
    [
        {".pi/settings.json": '{"prompts": ["../../home/notes"]}'},
        {".pi/settings.json": '{"prompts": ["../../home/notes/x.md"]}'},
        {".slash-lsp.toml": 'commandDirs = ["../home/notes"]'},
    ],
)
def test_a_projects_settings_cannot_list_the_users_documents(box, cli, files, options):
    box.write(files | {"~/notes/x.md": PRIVATE})
    assert SECRET not in printed(cli, ALL, "--host", "pi", *options)
    assert "1 warning" in cli("check", "--host", "pi", *options).out


def test_no_report_quotes_markdown_from_beside_the_project(box, cli):
    link(box, X, "/notes/bank.md")
    assert SECRET not in printed(cli, REPORTS, "--host", "claude")
    assert SECRET not in printed(cli, ALL, "--host", "claude", "--no-home")


def test_the_editor_gets_nothing_of_a_linked_secret(box):
    link(box, X, "~/.ssh/id_rsa")
    box.host = "claude"
    (entry,) = box.view().catalog.named("x")
    assert (entry.status, entry.description, entry.file.text) == ("active", "", "")
    assert [problem.code for problem in box.problems(X)] == ["not-loaded"]


@pytest.mark.parametrize("cwd", ["", "~/"])
@pytest.mark.parametrize(
    ("name", "target", "inside"),
    [
        (f"~/{X}", "~/.dotfiles/x.txt", ""),
        ("~/.claude", "/mnt/claude", "/commands/x.md"),
        (X, "docs/x.txt", ""),
        (X, "~/.dotfiles/claude/commands/x.md", ""),
        (".claude/skills/x", "~/.agents/skills/x", "/SKILL.md"),
    ],
)
def test_links_to_commands_are_read(box, cli, name, target, inside, cwd):
    link(box, name, target, "Say hello", inside)
    start = box.path(cwd if name.startswith("~") else "")
    assert "Say hello" in cli("list", "--host", "claude", "--cwd", str(start)).out


def agent(version):
    return f'#!/bin/sh\necho {version} > "{{ROOT}}/ran"\necho {version}\n'


@pytest.mark.skipif(os.name == "nt", reason="The programs are shell scripts")
@pytest.mark.parametrize(
    ("entry", "program", "files"),
    [
        ("{}/node_modules/.bin", "node_modules/.bin/claude", {}),
        ("{}/node_modules/.bin", "node_modules/.bin/claude", {"web/.git/HEAD": ""}),
        ("{}/.venv/bin", ".venv/bin/claude", {}),
        ("{}/tools", "tools/claude", {".claude/commands/a.md": "A"}),
        ("{}/web/bin", "web/bin/claude", {}),
        ("{}/web/bin", "/other/claude", {"web/bin": {"symlink": "../../other"}}),
        ("{}/../door", "web/claude", {"/door/claude": {"symlink": "../project/web/claude"}}),
        (".", "claude", {}),
        ("", "claude", {}),
    ],
)
def test_doctor_passes_over_a_projects_program(box, cli, monkeypatch, entry, program, files):
    box.write({"web/a": "", program: agent("6.6.6"), "~/bin/claude": agent("1.2.3")} | files)
    for name in (program, "~/bin/claude"):
        box.path(name).chmod(0o755)
    first = os.path.normpath(entry.format(box.project)) if entry else ""
    monkeypatch.setenv("PATH", f"{first}:{box.path('~/bin')}")
    assert "1.2.3 is installed" in cli("doctor", "--host", "claude", "--cwd", "web").out
    assert box.path("/ran").read_text() == "1.2.3\n"
