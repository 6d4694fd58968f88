import os
import shutil
import subprocess
import sys

import pytest

A = ".claude/commands/a.md"
OLD, NEW = "---\ndescripton: d\n---\nGo", "---\ndescription: d\n---\nGo"


def test_init_and_fix_in_an_empty_project_leave_home_alone(box, cli):
    box.write({f"~/{A}": (text := OLD + " ${{ a.b }}")})
    cli("init")
    run = cli("check", "--fix")
    assert box.path(f"~/{A}").read_text() == text
    assert f"outside the project. To fix it, name ~/{A}." in run.err


@pytest.mark.parametrize(
    ("cwd", "marker"),
    [("~/", "a"), ("~/", "~/.git/HEAD"), ("~/work", "a"), ("~/work", "~/.git/HEAD"), ("/", "a")],
)
def test_home_is_no_project(box, cli, monkeypatch, cwd, marker):
    box.write({f"~/{A}": OLD, marker: "", (own := "~/work/.claude/commands/b.md"): OLD})
    monkeypatch.chdir(box.path(cwd))
    assert "outside the project" in cli("check", "--fix", "--host", "claude").err
    assert box.path(f"~/{A}").read_text() == OLD
    assert box.path(own).read_text() == (NEW if cwd == "~/work" else OLD)


@pytest.mark.parametrize("named", [f"~/{A}", "~/.claude/commands", "~/.claude"])
def test_a_named_path_is_fixed(box, cli, named):
    box.write({f"~/{A}": OLD, (other := "~/.xcsh/commands/b.md"): OLD})
    cli("check", "--fix", str(box.path(named)))
    assert [box.path(name).read_text() for name in (f"~/{A}", other)] == [NEW, OLD]


def test_a_folder_counts_as_named_in_a_flag_but_not_in_the_projects_settings(box, cli):
    box.write({"/other/a.md": OLD, ".slash-lsp.toml": 'commandDirs = ["../other"]'})
    cli("check", "--fix")
    assert box.path("/other/a.md").read_text() == OLD
    cli("check", "--fix", "--commands", "../other")
    assert box.path("/other/a.md").read_text() == NEW


@pytest.mark.parametrize("given", [[], ["."], [".claude/commands"], [A], ["--hook", A]])
@pytest.mark.parametrize("link", [A, ".claude/commands", ".claude"])
def test_a_link_does_not_lead_a_fix_out_of_the_project(box, cli, link, given):
    box.write({f"/other/{A}": OLD, link: {"symlink": str(box.path(f"/other/{link}"))}})
    assert "outside the project" in cli("check", "--fix", "--host", "claude", *given).err
    assert box.path(f"/other/{A}").read_text() == OLD
    cli("check", "--fix", "--host", "claude", f"../other/{A}")
    assert box.path(f"/other/{A}").read_text() == NEW


@pytest.mark.parametrize("given", ["../other", f"../other/{A}"])
@pytest.mark.parametrize("target", ["~/a.md", "~/kit/commands/a.md"])
def test_nor_does_a_link_in_another_project(box, cli, given, target):
    link = {"symlink": str(box.path(target))}
    box.write({target: OLD, "/other/.git/HEAD": "", f"/other/{A}": link})
    run = cli("check", "--fix", given)
    assert (box.path(target).read_text(), "Checked 1 file" in run.out) == (OLD, True)
    assert ("outside the project" in run.err) == ("commands" in target)


def test_a_named_link_in_home_is_followed(box, cli):
    box.write({"~/dotfiles/commands/a.md": OLD, "~/.claude": {"symlink": "dotfiles"}})
    cli("check", "--fix", str(box.path("~/.claude/commands")))
    assert box.path(f"~/{A}").read_text() == NEW


def test_a_project_that_is_reached_through_a_link_is_fixed(box, cli):
    box.write({A: OLD, "/alias": {"symlink": "project"}})
    cli("check", "--fix", "--cwd", "../alias")
    assert box.path(A).read_text() == NEW


needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git applies the diff")


def diff(*arguments, cwd="."):
    command = [sys.executable, "-m", "slash_lsp", "check", "--host", "claude", "--fix", "--diff"]
    return subprocess.run([*command, *arguments], capture_output=True, cwd=cwd)


@needs_git
@pytest.mark.skipif(sys.platform != "linux", reason="needs odd file names")
@pytest.mark.parametrize("autocrlf", [None, "false", "true"])
def test_git_applies_the_diff_whatever_the_names_and_bytes(box, autocrlf):
    names = ["a b", "end ", 'q"uote', "back\\slash", "café", "tab\t", "new\nline", "bad\udcff"]
    forms = [
        lambda text: text.encode(),
        lambda text: (text + "\n").replace("\n", "\r\n").encode(),
        lambda text: ("\ufeff" + text.replace("\n", "\r\n", 2)).encode(),
        lambda text: text.encode() + b" caf\xe9\r\x0c\n",
    ]
    files = {f"real/{name}/SKILL.md": forms[0] for name in names}
    files |= {f".claude/commands/c{n}.md": form for n, form in enumerate(forms)}
    box.write({name: form(OLD) for name, form in files.items()} | {"file.md": OLD, f"~/{A}": OLD})
    box.write({".claude/skills": {"symlink": "../real"}, A: {"symlink": "../../file.md"}})
    box.path("file.md").chmod(0o755)
    if autocrlf:
        subprocess.run(["git", "init", "-q"], check=True)
    patch = diff().stdout
    git = ["git", "-c", f"core.autocrlf={autocrlf or 'false'}", "apply"]
    subprocess.run(git, input=patch, check=True)
    for name, form in (files | {A: forms[0]}).items():
        found, expected = box.path(name).read_bytes(), form(NEW)
        if autocrlf == "true":  # Git itself then changes the line ends.
            found, expected = (each.replace(b"\r\n", b"\n") for each in (found, expected))
        assert found == expected, name
    assert (diff().stdout, box.path(f"~/{A}").read_text()) == (b"", OLD)
    assert box.path(A).is_symlink() and os.access(A, os.X_OK)


@needs_git
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_git_applies_the_diff_of_utf_16(box, encoding):
    box.write({(name := ".xcsh/commands/a.md"): f"\ufeff{OLD}\n".encode(encoding)})
    subprocess.run(["git", "apply"], input=diff("--host", "xcsh").stdout, check=True)
    assert box.path(name).read_bytes() == f"\ufeff{NEW}\n".encode(encoding)


@needs_git
@pytest.mark.parametrize("applied_in", [".", "sub"])
def test_a_diff_from_a_subfolder_applies_there_and_at_the_root(box, applied_in):
    box.write({(own := "sub/.claude/commands/b.md"): OLD, A: OLD})
    subprocess.run(["git", "init", "-q"], check=True)
    run = diff(cwd="sub")
    subprocess.run(["git", "apply"], input=run.stdout, check=True, cwd=applied_in)
    assert box.path(own).read_text() == NEW
    assert box.path(A).read_text() == (NEW if applied_in == "." else OLD)
    assert f"passes over {A}".encode() in run.stderr


@needs_git
def test_a_named_file_outside_the_repository_is_shown_apart_from_the_patch(box):
    box.write({A: OLD, (personal := "~/.claude/commands/b.md"): OLD})
    run = diff(".", str(box.path(personal)))
    subprocess.run(["git", "apply"], input=run.stdout, check=True)
    assert (run.returncode, b"+description: d" in run.stderr) == (1, True)
    assert [box.path(name).read_text() for name in (A, personal)] == [NEW, OLD]
