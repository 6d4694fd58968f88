import os

import pytest


@pytest.mark.parametrize(
    ("folder", "version", "says"),
    [
        ("/bin", "2.1.358", "2.1.358 is installed, as modelled"),
        ("/bin", "3.0.1", "3.0.1 is installed, but 2.1.358 is modelled"),
        ("node_modules/.bin", "3.0.1", "is not on PATH outside the project"),
    ],
)
def test_doctor_compares_versions_without_running_project_code(
    box, cli, monkeypatch, folder, version, says
):
    name, start = ("claude.cmd", "@echo off") if os.name == "nt" else ("claude", "#!/bin/sh")
    box.write({f"{folder}/{name}": f'{start}\necho > ran\necho "{version} (Claude Code)"\n'})
    box.path(f"{folder}/{name}").chmod(0o755)
    monkeypatch.setenv("PATH", str(box.path(folder)))
    assert says in cli("doctor", "--host", "claude").out
    assert not box.path("ran").exists()


def test_an_inclusion_that_only_one_host_acts_on_is_marked(box, cli):
    box.write({".slash-lsp.toml": 'host = "claude"\nalsoCheck = ["xcsh"]', "notes.md": ""})
    box.write({".claude/commands/a.md": "Plain\n!`git status`\nRead @notes.md\nOn $0"})
    shown = cli("compare", "/a").out
    assert (shown.count("! !`git status`"), shown.count("! Read @notes.md")) == (2, 2)
    assert "!`git status` is run or attached on claude, but sent as text on xcsh." in shown
    found = [p.message for p in box.problems(".claude/commands/a.md") if p.code == "portability"]
    assert ["`git status` is sent as text" in message for message in found] == [True, False]


@pytest.mark.parametrize(
    ("skill", "prompt"),
    [
        (".pi/skills", ".pi/prompts/a.md"),
        (".omp/skills", ".omp/commands/a.md"),
        (".github/skills", ".github/prompts/a.prompt.md"),
    ],
)
def test_check_covers_each_agents_folders_with_no_host_set(box, cli, skill, prompt):
    box.write({f"{skill}/s/SKILL.md": "---\nname: s\ndescription: S\n---\nS", prompt: "A"})
    assert "Checked 2 files" in (out := cli("check").out)
    cli("init")
    assert cli("check").out == out


def test_expand_names_the_file_that_a_bundled_command_hides(box, cli):
    box.write({".omp/commands/review.md": "Mine"})
    said = cli("expand", "/review src", "--host", "omp").err
    assert ".omp/commands/review.md does not run" in said
    assert "nothing is sent as typed" in said
    shown = cli("compare", "/review src", "--host", "omp", "--with", "pi").out
    assert shown.count("handler") == 1


def test_expand_suggests_the_nearest_name(box, cli):
    box.write({".pi/prompts/fix-issue.md": "Fix"})
    assert "Did you mean `/fix-issue`?" in cli("expand", "/fix-isue 1", "--host", "pi").err
    for message in ("/", "/ x", "/unlike-any"):
        assert cli("expand", message, "--host", "pi").err.endswith("unchanged.\n")


def test_compare_claims_no_agreement_of_one_host_with_itself(box, cli):
    box.write({".pi/prompts/mine.md": "Mine"})
    assert "Only one host has this command." in cli("compare", "/mine").out
