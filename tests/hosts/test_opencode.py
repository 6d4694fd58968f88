import json

import pytest

from slash_lsp.base.text import apply_edits

CONFIG = "opencode.json"


def test_a_stray_toml_file_beside_a_wrong_type(box, cli):
    box.write(
        {".opencode/commands/a.md": "---\ndescription: 1\n---\nA", ".opencode/commands/b.toml": ""}
    )
    run = cli("check", "--strict", "--host", "opencode")
    assert run.status == 1
    assert "[frontmatter-value]" in run.out and "[not-loaded]" in run.out
    assert "discovery-failed" not in run.out


def test_every_command_in_the_configuration_is_checked_at_its_own_place(box):
    commands = {
        "a": {"template": 'Say "\N{ROCKET}"\nIt costs $40 per month'},
        "b": {"template": "Go", "model": "sonnet"},
        "c": {"template": "Fine $1"},
        "d": {"template": 1},
        "e": {},
    }
    box.host = "opencode"
    box.write({CONFIG: json.dumps({"command": commands})})
    assert box.marks(CONFIG) == [
        ("literal-dollar", "$40"),
        *(("frontmatter-value", mark) for mark in ("1", '"e"')),
    ]
    del commands["d"], commands["e"]
    box.write({CONFIG: json.dumps({"command": commands})})
    assert box.marks(CONFIG) == [("literal-dollar", "$40"), ("frontmatter-value", '"sonnet"')]


def test_a_fix_in_the_configuration_keeps_it_valid(box):
    text = (
        '{"command": {/* c */ "a": {"template": "One\\n$0 and \\"$1\\""}, "z": {"template": "Z"},}}'
    )
    box.host = "opencode"
    (problem,) = box.write({CONFIG: text}).problems(CONFIG)
    box.write({CONFIG: apply_edits(text, problem.fixes[0].edits)})
    assert box.expand("/a x y").text == 'One\nx and "y"'
    assert box.problems(CONFIG) == []


@pytest.mark.parametrize(
    "reference",
    [
        "{env:TOKEN}",
        "{file:~/token.txt}",
        "{file:../home/token.txt}",
        "{file:link.txt}",
        "{file:.env}",
        "{file:ignored.txt}",
        "{file:{env:TOKEN}.txt}",
    ],
)
def test_a_preview_withholds_what_may_be_secret(box, reference):
    command = {"template": reference, "description": reference, "model": "{env:TOKEN}"}
    box.host, box.environment = "opencode", {"TOKEN": "s3cret"}
    box.write(
        {
            CONFIG: json.dumps({"command": {"a": command}}),
            ".git/HEAD": "",
            ".gitignore": "ignored.txt",
            "link.txt": {"symlink": "../home/token.txt"},
            **dict.fromkeys(("~/token.txt", ".env", "ignored.txt"), "s3cret"),
        }
    )
    result = box.expand("/a")
    assert result.text == reference
    assert "s3cret" not in repr(result)
    assert any("is not shown" in warning for warning in result.warnings)
    assert box.problems(CONFIG) == []
