"""Symbolic links: broken ones, and several paths to one file."""

import json
import os

import pytest

from tests.sandbox import REGISTRY

NOWHERE = {"symlink": "nowhere"}


def reported(box, cli, *arguments):
    report = json.loads(cli("check", "--format", "json", *arguments).out)["diagnostics"]
    return [(box.short(found["path"]), found["code"]) for found in report]


@pytest.mark.parametrize(
    ("host", "name", "code"),
    [
        ("xcsh", ".xcsh/commands/a.md", "not-loaded"),
        ("xcsh", ".xcsh/commands", "not-loaded"),
        ("xcsh", ".xcsh/commands/a/index.js", "not-loaded"),
        ("xcsh", ".slash-lsp.toml", "settings"),
        ("xcsh", REGISTRY, "plugin-registry"),
        ("claude", ".claude/commands/team", "not-loaded"),
        ("claude", ".claude/skills/a", "not-loaded"),
        ("claude", ".claude/skills/a/SKILL.md", "not-loaded"),
        ("gemini", ".gemini/commands/a.toml", "not-loaded"),
    ],
)
def test_a_broken_link_is_reported(box, cli, host, name, code):
    box.write({name: NOWHERE})
    assert reported(box, cli, "--host", host) == [(name, code)]
    assert cli("check", "--strict", "--host", host).status == 1


def test_each_broken_link_to_one_target_is_reported(box, cli):
    a, b = ".xcsh/commands/a.md", ".xcsh/commands/b.md"
    box.write(dict.fromkeys([a, b, "x.chat.md"], NOWHERE))
    assert [problem.message[: len(b) + 3] for problem in box.problems(a)] == [
        "Broken symbolic link t",
        f"As {b}",
    ]
    assert reported(box, cli, "x.chat.md") == [("x.chat.md", "not-loaded")]


@pytest.mark.parametrize("host", ["xcsh", "claude"])
def test_broken_links_that_are_no_commands_are_left_alone(box, cli, host):
    names = ["commands/.#a.md", "skills/.#README.md", "skills/README.md", "skills/LICENSE"]
    box.write({f".claude/{name}": NOWHERE for name in (*names, "skills/node_modules")})
    assert reported(box, cli, "--host", host) == []


@pytest.mark.usefixtures("xcsh_user")
def test_a_file_that_home_links_to_is_reported_in_the_project(box, cli):
    name = ".claude/commands/a.md"
    box.write({name: "{{#if", f"~/{name}": {"symlink": box.path(name)}})
    assert reported(box, cli) == [(name, "template-syntax")]
    assert reported(box, cli, str(box.path("~/.claude"))) == [(name, "template-syntax")]


def test_in_a_dotfiles_project_the_link_is_what_is_reported(box, cli):
    link = "~/.claude/commands/a.markdown"
    box.write({"dotfiles/a.md": "A", link: {"symlink": box.path("dotfiles/a.md")}})
    assert reported(box, cli, str(box.path("~/.claude"))) == [(link, "not-loaded")]


def test_a_shadowed_link_is_named_on_the_file_that_it_leads_to(box):
    name, link = ".xcsh/commands/a.md", ".claude/commands/c.md"
    box.write({name: "A", ".xcsh/commands/c.md": "C", link: {"symlink": box.path(name)}})
    (problem,) = box.problems(name)
    assert problem.message.startswith(f"As {link}: `/c` runs .xcsh/commands/c.md")


def test_github_paths_are_relative_in_a_linked_checkout(box, cli):
    box.write({".xcsh/commands/a.md": "{{", "/link": {"symlink": box.project}})
    report = cli("check", "--cwd", str(box.path("/link")), "--format", "github")
    assert "file=.xcsh/commands/a.md," in report.out


@pytest.mark.skipif(os.name != "posix", reason="other systems keep a directory that is in use")
def test_a_report_needs_no_working_directory(box, cli):
    box.write({".xcsh/commands/a.md": "{{"}).path("/gone").mkdir()
    os.chdir(box.path("/gone"))
    box.path("/gone").rmdir()
    report = cli("check", "--cwd", str(box.project), "--format", "github")
    assert f"file={box.project}/.xcsh/commands/a.md," in report.out
