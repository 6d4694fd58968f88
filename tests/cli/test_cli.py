import json
import subprocess
import sys

import pytest

from slash_lsp import __version__

BAD = "---\nargument-hint: [a] [b]\n---\n$1 $2"


def test_list_shows_losers_only_with_all(box, cli):
    box.write({".xcsh/commands/a.md": "Winner", ".claude/commands/a.md": "Loser"})
    assert "Loser" not in cli("list").out
    assert ".claude/commands/a.md: shadowed by .xcsh/commands/a.md" in cli("list", "--all").out


def test_list_json_has_the_documented_shape(box, cli):
    box.write({"/other/.xcsh/commands/a.md": "---\nargument-hint: <x>\n---\nText $1"})
    listing = json.loads(cli("list", "--json", "--cwd", "../other", "--host", "xcsh-17").out)
    assert (listing["host"], listing["warnings"]) == ("xcsh-17", [])
    assert next(command for command in listing["commands"] if command["name"] == "a") == {
        "name": "a",
        "typed": "/a",
        "aliases": [],
        "kind": "file",
        "status": "active",
        "description": "Text $1",
        "argumentHint": "<x>",
        "source": "via OMP Project",
        "provider": "native",
        "level": "project",
        "path": str(box.path("/other/.xcsh/commands/a.md")),
        "shadowedBy": None,
        "interceptedBy": None,
        "reason": None,
        "host": "xcsh-17",
        "verdict": "runs",
        "verdictReason": None,
        "callers": ["user"],
    }


def test_expand(box, cli):
    box.write({".xcsh/commands/a.md": "Héllo $1", ".xcsh/commands/bad.md": BAD})
    assert cli("expand", "/a you").out == "Héllo you\n"
    assert cli("expand", "-", stdin="\ufeff/a é\r\n".encode()).out == "Héllo é\n"
    failure = cli("expand", "/bad")
    assert (failure.status, failure.out) == (1, "")
    assert "bad.md:2: Invalid YAML" in failure.err


def test_a_batch_answers_every_line_and_exits_0(box, cli):
    box.write({".xcsh/commands/a.md": "A $1", ".xcsh/commands/bad.md": BAD})
    lines = b'{"text": "/a x"}\nnot json\n[]\n{"text": "/bad"}\n'
    lines += b'{"text": "hi", "streaming": 1}\n\xff\n{"text": "hi"}'
    run = cli("expand", "--batch", stdin=lines)
    outcomes = [json.loads(line)["outcome"] for line in run.out.splitlines()]
    assert (run.status, outcomes) == (0, ["expanded", *["error"] * 5, "passthrough"])


def test_check_shows_the_line_and_a_caret(box, cli):
    run = (box.write({".xcsh/commands/bad.md": BAD}), cli("check"))[1]
    assert run.status == 1
    assert run.out.startswith(".xcsh/commands/bad.md:2:16: error [frontmatter-syntax] Invalid YAML")
    assert "   2 | argument-hint: [a] [b]\n     |                ^^^^^^^\n" in run.out
    assert run.out.endswith("Checked 1 file: 1 error. Host: xcsh.\n")


def test_check_json_and_paths(box, cli):
    box.write(
        {
            ".claude/commands/bad.md": BAD,
            ".xcsh/commands/ok.md": "A",
            "sub/.xcsh/commands/b.md": BAD,
        }
    )
    run = cli("check", "--format", "json", ".claude")
    (found,) = json.loads(run.out)["diagnostics"]
    assert run.status == 0
    assert found.pop("message")
    assert found == {
        "path": str(box.path(".claude/commands/bad.md")),
        "range": {"start": {"line": 1, "character": 15}, "end": {"line": 1, "character": 22}},
        "severity": "warning",
        "code": "frontmatter-syntax",
        "host": "xcsh",
    }
    assert (
        cli("check", "--host", "xcsh", ".xcsh/commands/ok.md").out
        == "Checked 1 file: no problems. Host: xcsh.\n"
    )
    for path in ("sub/.xcsh/commands/b.md", "sub/.xcsh/commands", "sub/.xcsh", "sub"):
        assert cli("check", path).status == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["expand"],
        ["expand", "x", "--batch"],
        ["check", "gone"],
        ["list", "--cwd", "gone"],
        ["list", "--host", "x"],
        ["x"],
    ],
)
def test_wrong_usage_exits_2(cli, arguments):
    run = cli(*arguments)
    assert (run.status, "error" in run.err) == (2, True)


def test_version(cli):
    assert cli("--version").out == f"slash-lsp {__version__}\n"
    # Neovim's health check appends the flag to the server's command.
    assert cli("serve", "--host", "claude", "--version").out == cli("--version").out


def test_the_settings_file_sets_the_host_and_a_flag_beats_it(box, cli):
    box.write({".slash-lsp.toml": 'host = "xcsh-17"'})
    assert json.loads(cli("list", "--json").out)["host"] == "xcsh-17"
    assert json.loads(cli("list", "--json", "--host", "xcsh").out)["host"] == "xcsh"


@pytest.mark.parametrize(
    ("text", "underlined"),
    [
        ('host = "nope"', "host"),
        ("host = = 1", "= 1"),
        ('hots = "xcsh"', "hots"),
        ('[severity]\nlimit = "x"', "limit"),
    ],
)
def test_bad_settings_are_reported_and_the_defaults_hold(box, text, underlined):
    assert box.write({".slash-lsp.toml": text}).marks(".slash-lsp.toml") == [
        ("settings", underlined)
    ]
    assert box.view().host.name == "xcsh"


def test_only_serve_imports_pygls(box):
    program = "import sys; from slash_lsp.cli import main; main(['check']);"
    program += "main(['list']); main(['expand', '/x']); sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0
