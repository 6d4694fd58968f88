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
