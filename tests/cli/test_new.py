"""`slash-lsp new`."""

import json
import os

import pytest

FILES = {
    "xcsh": (".xcsh/commands/{}.md", ".xcsh/skills", "/skill:"),
    "xcsh-17": (".xcsh/commands/{}.md", ".xcsh/skills", "/skill:"),
    "claude": (".claude/commands/{}.md", ".claude/skills", "/"),
    "codex": (None, ".agents/skills", "$"),
    "gemini": (".gemini/commands/{}.toml", ".gemini/skills", "/"),
    "omp": (".omp/commands/{}.md", ".omp/skills", "/skill:"),
    "opencode": (".opencode/commands/{}.md", ".opencode/skills", "/"),
    "pi": (".pi/prompts/{}.md", ".pi/skills", "/skill:"),
    "copilot": (".github/prompts/{}.prompt.md", ".github/skills", "/"),
}
WITH_COMMANDS = [host for host in FILES if FILES[host][0]]


def everything(box):
    return {path: path.is_file() and path.read_bytes() for path in box.project.parent.rglob("*")}


def check_that_it_runs(box, cli, host, typed, path):
    result = json.loads(cli("expand", typed, "--json", "--host", host).out)
    assert result["outcome"] in ("expanded", "handled"), result
    assert result["command"]["path"] == str(box.path(path))
    assert json.loads(cli("check", "--format", "json", "--host", host).out)["diagnostics"] == []


def refused(box, cli, *arguments, status=1):
    before = everything(box)
    run = cli("new", *arguments)
    assert (run.status, run.out, everything(box)) == (status, "", before)
    return run.err


@pytest.mark.parametrize("host", WITH_COMMANDS)
def test_a_command_runs_and_has_no_finding(box, cli, host):
    path = FILES[host][0].format("ship-it")
    assert (
        f"Created {path}. Edit it, then type /ship-it"
        in cli("new", "command", "ship-it", "--host", host).out
    )
    check_that_it_runs(box, cli, host, "/ship-it", path)


@pytest.mark.parametrize("name", ["ship-it", "123", "null", "1e3"])
@pytest.mark.parametrize("host", FILES)
def test_a_skill_runs_and_has_no_finding(box, cli, host, name):
    _, folder, start = FILES[host]
    run = cli("new", "skill", name, "--host", host)
    assert f"type {start}{name} in" in run.out, run.err
    check_that_it_runs(box, cli, host, start + name, f"{folder}/{name}/SKILL.md")


@pytest.mark.parametrize("name", ["Ship_It", "v1.2", "café", "readme", "skill", "a.md", "_a", "7"])
@pytest.mark.parametrize("host", WITH_COMMANDS)
def test_an_odd_name_runs_or_is_refused(box, cli, host, name):
    before = everything(box)
    run = cli("new", "command", name, "--host", host)
    if run.status:
        assert "would not run" in run.err
        assert everything(box) == before
    else:
        check_that_it_runs(box, cli, host, f"/{name}", FILES[host][0].format(name))


@pytest.mark.parametrize(
    ("host", "name"), [("claude", "git:ship"), ("gemini", "git:ship"), ("opencode", "git/ship")]
)
def test_a_namespace_is_a_folder(box, cli, host, name):
    assert cli("new", "command", f"/{name}", "--host", host).status == 0
    check_that_it_runs(box, cli, host, f"/{name}", FILES[host][0].format("git/ship"))


@pytest.mark.parametrize(
    ("host", "kind", "name", "reason"),
    [
        ("codex", "command", "ship", "Make a skill instead"),
        ("claude", "command", "git/ship", "`:` ends a namespace"),
        ("pi", "command", "git:ship", "has no namespaces"),
        ("opencode", "command", "../ship", "cannot be a name"),
        ("claude", "command", "two words", "cannot be a name"),
        ("claude", "command", "", "cannot be a name"),
        ("pi", "command", "SKILL", "another meaning"),
        ("claude", "command", "git:README", "another meaning"),
        ("claude", "command", "nul", "cannot be a name"),
        ("claude", "skill", "Ship_It", "lower-case"),
        ("claude", "skill", "a" * 65, "up to 64"),
        ("xcsh", "command", "plan", "is taken by"),
        ("claude", "command", "mine", "is taken by"),
        ("claude", "skill", "old", "is taken by"),
        ("claude", "command", "old", "already exists"),
        ("gemini", "command", "ship", "cannot be written"),
    ],
)
def test_a_refusal_gives_its_reason_and_writes_nothing(box, cli, host, kind, name, reason):
    box.write({".claude/commands/old.md": "Old", "~/.claude/commands/mine.md": "Mine"})
    box.write({".gemini/commands": "A file"})
    assert reason in refused(box, cli, kind, name, "--host", host)


@pytest.mark.parametrize(
    ("present", "kind", "path"),
    [
        ([".claude/a"], "command", ".claude/commands/ship.md"),
        ([".claude/a", "~/.xcsh/a", "~/.gemini/a"], "command", ".claude/commands/ship.md"),
        ([".claude/a", ".codex/a"], "command", ".claude/commands/ship.md"),
        (["~/.gemini/a"], "command", ".gemini/commands/ship.toml"),
        ([".opencode/command/a.md"], "command", ".opencode/command/ship.md"),
        ([".codex/skills/a"], "skill", ".codex/skills/ship/SKILL.md"),
    ],
)
def test_the_agent_in_use_gets_it(box, cli, present, kind, path):
    box.write(dict.fromkeys(present, ""))
    assert f"Created {path}." in cli("new", kind, "ship").out


def test_it_does_not_guess_the_agent(box, cli):
    assert "No agent's folder" in refused(box, cli, "skill", "ship", status=2)
    box.write({".claude/a": "", ".gemini/a": ""})
    assert "--host with one of claude, gemini." in refused(box, cli, "skill", "ship", status=2)


def test_a_name_must_be_free_in_each_agent_that_reads_the_folder(box, cli):
    box.write({".claude/a": "", "~/.xcsh/agent/commands/ship.md": "Mine"})
    assert "In xcsh, `/ship` is taken" in refused(box, cli, "command", "ship")


def test_from_a_subfolder_it_goes_to_the_projects_folder(box, cli):
    box.write({".git/HEAD": "", ".gemini/a": "", "src/a": ""})
    assert "Created ../.gemini/" in cli("new", "command", "ship", "--cwd", "src").out
    check_that_it_runs(box, cli, "gemini", "/ship", ".gemini/commands/ship.toml")


def test_home_is_no_project(box, cli):
    box.write({"~/.pi/a": ""})
    assert "no project" in refused(box, cli, "command", "ship", "--cwd", str(box.home))


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("target", ["/far", "/absent"])
@pytest.mark.parametrize(
    "link", [".claude", ".claude/commands", ".claude/commands/git", ".claude/commands/git/ship.md"]
)
def test_no_link_leads_it_out_of_the_project(box, cli, link, target):
    box.write({"/far/a": "", link: {"symlink": box.path(target)}})
    assert "a bug" not in refused(box, cli, "command", "git:ship", "--host", "claude")
