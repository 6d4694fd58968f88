import json
import os
import re
import shlex
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
A = ".claude/commands/a.md"
OWN = ".xcsh/commands/a.md"
BEFORE = (
    "---\r\ndescripton: café 😀\r\nargument-hint: [é] [b]\r\n---\r\n$1\t$2 ${{ a.b }} {{.X}} "
    "{{mine}} $40"
)
AFTER = '---\r\ndescription: café 😀\r\nargument-hint: "[é] [b]"\r\n---\r\n'
AFTER += "$1\t$2 $\\{{ a.b }} \\{{.X}} {{mine}} $40"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ("", "cp1252"),
    ],
)
def test_fix_applies_the_safe_fixes_and_keeps_every_other_byte(box, cli, mark, encoding):
    box.write(
        {".slash-lsp.toml": 'host = "xcsh"', OWN: (mark + BEFORE).encode(encoding, "replace")}
    )
    run = cli("check", "--fix")
    assert box.path(OWN).read_bytes() == (mark + AFTER).encode(encoding, "replace")
    assert ("fixed" in run.err, "2 warnings" in run.out) == (True, True)
    assert "fixed" not in cli("check", "--fix").err


def test_fix_keeps_permissions_and_links(box, cli):
    box.write({"real.md": BEFORE, OWN: {"symlink": "../../real.md"}})
    box.path("real.md").chmod(0o640)
    inode = box.path("real.md").stat().st_ino
    cli("check", "--fix", "--host", "xcsh")
    assert box.path(OWN).is_symlink()
    assert box.path("real.md").stat().st_mode & 0o777 == 0o640
    assert box.path("real.md").stat().st_ino != inode, "it is replaced whole"
    assert box.path("real.md").read_bytes() == AFTER.encode()


def test_a_failed_write_loses_nothing(box, cli, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    box.write({A: BEFORE})
    monkeypatch.setattr(os, "fsync", refuse)
    assert "left as it is: No space" in cli("check", "--fix").err
    assert (box.path(A).read_bytes(), os.listdir(box.path(A).parent)) == (BEFORE.encode(), ["a.md"])


def test_strict_and_no_home(box, cli):
    box.write({A: "Project", "~/" + A: "User"})
    assert [
        cli("check", *flags).status for flags in ([], ["--strict"], ["--strict", "--no-home"])
    ] == [0, 1, 0]


@pytest.mark.usefixtures("xcsh_user")
def test_github_format(box, cli):
    box.write({".claude/commands/a,b.md": "x\n{{ 100% }}"})
    assert re.fullmatch(
        r"::error "
        r"file=.claude/commands/a%2Cb.md,line=2,endLine=2,col=1,endColumn=11,title=template-syntax::.*100%25.*\n",
        cli("check", "--format", "github").out,
    )


@pytest.mark.usefixtures("xcsh_user")
def test_sarif_format(box, cli):
    box.write({".claude/commands/é.md": "x\n😀{{y}}"})
    report = json.loads(cli("check", "--format", "sarif").out)
    (result,) = report["runs"][0]["results"]
    assert (report["version"], result["ruleId"], result["level"]) == (
        "2.1.0",
        "template-drops-text",
        "warning",
    )
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": ".claude/commands/%C3%A9.md"},
        "region": {"startLine": 2, "startColumn": 3, "endLine": 2, "endColumn": 8},
    }


def test_check_takes_a_chat_file(box, cli):
    box.write({"a.chat.md": "/nope"})
    assert "[unknown-command]" in cli("check", "a.chat.md").out


def test_explain(box, cli):
    box.write(
        {
            A: "Project",
            "~/" + A: "User",
            ".claude/commands/x/a.md": "Nested",
            ".xcsh/prompts/a.md": "T",
        }
    )
    assert re.findall(r"(?m)^\d\. ([\w ]+): (\S+)", out := cli("explain", "/a").out) == [
        ("wins", "~/" + A),
        ("shadowed", A),
        ("not loaded", ".claude/commands/x/a.md"),
        ("shadowed", ".xcsh/prompts/a.md"),
    ]
    assert "ranks user above project" in out
    assert "tries file commands before prompt templates" in out
    missing = cli("explain", "int")
    assert (missing.status, "Did you mean init?" in missing.err) == (1, True)


def test_doctor(box, cli):
    box.write({A: "A", ".slash-lsp.toml": 'host = "xcsh-17"'})
    out = cli("doctor").out
    for line in (
        r"Host +xcsh-17 \(from .slash-lsp.toml\)",
        r"file +.claude/commands +1 active",
        r"~/.codex/commands +does not exist",
        "Watcher +works",
        "Scripts ",
    ):
        assert re.search(line, out), out


def test_the_pre_commit_hooks_check_whole_projects_and_fix_only_the_given_files(box, cli):
    broken, given, other = "---\na: b: c\n---\n", "web/.xcsh/commands/a.md", ".xcsh/commands/b.md"
    box.write({given: broken, other: broken, "web/.xcsh/commands/c.md": "{{x}}", "app.py": ""})
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert all(hook["verbose"] and hook["require_serial"] for hook in hooks)
    checked, fixed = (cli(*shlex.split(hook["entry"])[1:], given, "app.py") for hook in hooks)
    assert (checked.status, checked.err) == (1, "")
    assert "Checked 3 files: 2 errors, 1 warning." in checked.out
    assert "Checked 3 files: 1 error, 1 warning." in fixed.out
    assert [box.path(name).read_text() == broken for name in (given, other)] == [False, True]


def test_the_hooks_run_once_before_a_commit_and_take_any_file(box, cli):
    check, fix = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert check["pass_filenames"] is False
    assert {"commit-msg", "post-checkout"}.isdisjoint(check["stages"] + fix["stages"])
    box.write({"-notes.md": "", "web/.xcsh/commands/a.md": "{{x}}"})
    assert cli(*shlex.split(check["entry"])[1:], "--strict").status == 1
    run = cli(*shlex.split(fix["entry"])[1:], "-notes.md")
    assert (run.status, "Checked 1 file: 1 warning." in run.out) == (0, True)


def test_fix_leaves_the_body_of_a_file_that_only_another_agent_reads(box, cli):
    files = {
        ".claude/commands/a.toml": 'prompt = "Use ${{ secrets.X }}"',
        ".claude/commands/nested/b.md": "Use ${{ secrets.X }}",
    }
    box.write(files)
    cli("check", "--fix")
    assert {name: box.path(name).read_text() for name in files} == files
    assert [problem.code for problem in box.problems(".claude/commands/a.toml")] == ["not-loaded"]


@pytest.mark.parametrize("given", [OWN, f"sub/{OWN}", "."])
def test_a_path_inside_cwd_is_preferred(box, cli, given):
    box.write({OWN: "${{ a.b }}", f"sub/{OWN}": "${{ a.b }}"})
    cli("check", "--cwd", "sub", "--host", "xcsh", "--fix", given)
    assert [box.path(name).read_text() for name in (OWN, f"sub/{OWN}")] == [
        "${{ a.b }}",
        "$\\{{ a.b }}",
    ]
