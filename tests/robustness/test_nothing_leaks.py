"""No output shows a secret that a project's files point at, and no project's program runs."""

import json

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
        {"~/.config/git/ignore": RULE, ".gitignore": "!key.pem\n"},
        {"~/.config/git/ignore": RULE, "~/.gitconfig": NAMES_IT},
        {"~/.gitconfig": "[alias]\nexcludesfile = ~/rules\n", "~/rules": RULE},
    ],
)
def test_a_preview_includes_what_git_would_track(box, cli, files):
    including_a_key(box, files)
    assert cli("expand", "--host", "opencode", "/go").out == f"Use {SECRET}\n"
