import os
import shutil
import subprocess

import pytest

from tests.project.test_packages import PRICE, manifest, report

needs_git = pytest.mark.skipif(os.name == "nt" or not shutil.which("git"), reason="needs git")
TRACKED = {
    "skills/build/SKILL.md": PRICE,
    "skills/other/SKILL.md": PRICE,
    "tools/build/.claude-plugin/plugin.json": manifest(),
    "tools/build/skills/s/SKILL.md": PRICE,
    f"skills/{'a' * 200}.txt": "",
}
UNTRACKED = ["build/x/SKILL.md", "skills/build/copy/SKILL.md", "node_modules/x/SKILL.md"]
FOUND = sorted(name for name in TRACKED if name.endswith("SKILL.md"))


def git(box, *arguments):
    environment = {"PATH": os.defpath, "HOME": str(box.home)}
    command = [shutil.which("git"), "-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run([*command, *arguments], cwd=box.project, env=environment, check=True)


def repository(box, *options):
    box.write(TRACKED | {".gitignore": "build"})
    git(box, "init", "-q", *options)
    git(box, "add", "-f", ".")
    return box.write(dict.fromkeys(UNTRACKED, PRICE))


def reported(box, cli, *arguments):
    return sorted(name for name, _, _ in report(box, cli, *arguments)[1])


@needs_git
@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
@pytest.mark.parametrize(
    "form", ["--refresh", "--index-version 4", "--split-index", "--skip-worktree .gitignore"]
)
def test_what_git_tracks_is_checked_whatever_is_ignored(box, cli, hashes, form):
    git(repository(box, f"--object-format={hashes}"), "update-index", *form.split())
    assert reported(box, cli) == FOUND


@needs_git
def test_a_linked_worktree_and_a_subfolder_use_their_index(box, cli):
    git(repository(box), "commit", "-qm", "Start")
    git(box, "worktree", "add", "-q", str(box.path("/linked")))
    assert len(reported(box, cli, "--cwd", str(box.path("/linked")))) == len(FOUND)
    assert reported(box, cli, "--cwd", str(box.path("skills"))) == FOUND[:2]


@needs_git
def test_nothing_in_gits_configuration_is_run(box, cli):
    git(repository(box), "config", "core.fsmonitor", "touch ran #")
    assert (reported(box, cli), box.path("ran").exists()) == (FOUND, False)


def test_a_broken_index_stops_nothing(box, cli):
    box.write(TRACKED | {".gitignore": "build", ".git/index": b"DIRC\0\0\0\4" + b"\xff" * 99})
    assert reported(box, cli) == ["skills/other/SKILL.md"]


def test_a_folder_that_cannot_be_searched_fails_a_strict_check(box, cli, monkeypatch):
    box.write({"a/SKILL.md": "---\nname: a\ndescription: d\n---\nA", "locked/b/SKILL.md": PRICE})
    scandir = os.scandir

    def refusing(path):
        if os.path.basename(path) == "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    run = cli("check", "--strict")
    assert (run.status, "Cannot list the folder" in run.out) == (1, True)
    box.write({".gitignore": "locked"})
    assert cli("check", "--strict").status == 0
