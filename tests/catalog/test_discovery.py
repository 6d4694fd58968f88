import os
import random
import shutil
import subprocess

import pytest

from slash_lsp.project import queries
from tests.sandbox import REGISTRY, registry

GOOD = {".xcsh/commands/good.md": "Fine"}


@pytest.mark.usefixtures("xcsh_user")
def test_a_loser_is_kept_with_its_winner_and_the_rule(box):
    box.write({"~/.claude/commands/a.md": "User", ".claude/commands/a.md": "Project"})
    (loser,) = (
        c for c in queries.commands([box.view()], include_inactive=True) if c.status == "shadowed"
    )
    assert box.short(loser.shadowed_by) == "~/.claude/commands/a.md"
    assert loser.reason == "In the Claude Code provider, xcsh ranks user above project."


@pytest.mark.parametrize("host", ["xcsh", "xcsh-17"])
def test_a_file_does_not_shadow_itself_when_the_project_is_home(box, host):
    box.host, box.project = host, box.home
    box.write({"~/.claude/commands/a.md": "A", "~/.codex/commands/b.md": "B"})
    commands = queries.commands([box.view()], include_inactive=True)
    assert [(c.name, c.status) for c in commands if c.path] == [("a", "active"), ("b", "active")]


@pytest.mark.parametrize("host", ["xcsh", "xcsh-17"])
def test_a_link_to_the_winner_is_not_reported(box, host):
    box.host = host
    box.write(
        {
            ".xcsh/commands/a.md": "A",
            ".claude/commands/a.md": {"symlink": "../../.xcsh/commands/a.md"},
        }
    )
    assert box.problems(".claude/commands/a.md") == []


def test_the_bundled_init_says_that_its_wording_is_ours(box):
    result = box.expand("/init")
    assert (result.command.kind, result.command.source) == ("bundled", "bundled")
    assert "contributor guide" in result.text
    assert "slash-lsp's own" in result.warnings[0]


def test_other_providers_load_when_one_fails(box, monkeypatch):
    real_stat = os.stat

    def explode(path, **options):
        if str(path).endswith("installed_plugins.json"):
            raise RuntimeError("boom")
        return real_stat(path, **options)

    box.write({".codex/commands/a.md": "A"})
    monkeypatch.setattr(os, "stat", explode)
    view = box.view()
    assert view.catalog.find("a", ["file"])
    assert "boom" in view.failures[0]


@pytest.mark.usefixtures("xcsh_user")
def test_an_invalid_level_is_dropped_with_a_warning(box):
    box.write({REGISTRY: registry(kit={"scope": "local"}), "~/plugins/kit/commands/a.md": "A"})
    assert box.statuses() == {"~/plugins/kit/commands/a.md": "not-loaded"}
    assert any("scope is `local`" in warning for warning in box.view().warnings())


@pytest.mark.parametrize(
    ("text", "underlined", "says"),
    [
        ('{"version": 2, "plugins": oops}', "o", "Invalid JSON"),
        ('{"version": "2", "plugins": {}}', '"version"', "numeric `version`"),
        ('{"version": 2, "plugins": {"kit": [{}]}}', '"kit"', "<plugin>@<marketplace>"),
        ('{"version": 2, "plugins": {"k@s": {}}}', '"k@s"', "list of installations"),
        ('{"version": 2, "plugins": {"k@s": [{}]}}', '"k@s"', "installPath"),
        ('{"version": 2, "plugins": {"k@s": [null]}}', '"k@s"', "no plugin at all"),
        ('{"version": 2, "plugins": {"k@s": [{"installPath": "~/k"}]}}', '"k@s"', "expand `~`"),
        ("[" * 100_000, "[" * 200, "nests too deeply"),
    ],
    ids=range(8),
)
def test_a_registry_that_yields_nothing_says_why(box, text, underlined, says):
    box.write({REGISTRY: text, **GOOD})
    assert box.marks(REGISTRY) == [("plugin-registry", underlined)]
    assert says in box.problems(REGISTRY)[0].message
    assert box.expand("/good").text == "Fine"


def test_disabled_plugins_and_plugins_without_commands_are_ordinary(box):
    box.write(
        {REGISTRY: registry(off={"enabled": False}, tools={}), "~/plugins/tools/.mcp.json": "{}"}
    )
    assert box.problems(REGISTRY) == []


def test_broken_agent_settings_are_reported_and_ignored(box):
    box.write({"~/.xcsh/agent/config.yml": "disabledProviders: [native\n", **GOOD})
    assert [code for code, _ in box.marks("~/.xcsh/agent/config.yml")] == ["settings"]
    assert box.expand("/good").text == "Fine"


def test_an_oversized_file_keeps_its_name_and_refuses(box):
    box.write(
        {".xcsh/commands/big.md": "x" * (2**21 + 1), ".claude/commands/big.md": "Other", **GOOD}
    )
    result = box.expand("/big")
    assert result.error.code == "limit"
    assert "big.md" in result.error.message
    assert [problem.code for problem in box.problems(".xcsh/commands/big.md")] == [
        "limit",
        "shadows",
    ]
    assert box.expand("/good").text == "Fine"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(
    "name", [".xcsh/commands/pipe.md", ".gitignore", REGISTRY, ".slash-lsp.toml"]
)
def test_a_fifo_is_never_opened(box, name):
    box.write(GOOD).path(name).parent.mkdir(parents=True, exist_ok=True)
    os.mkfifo(box.path(name))
    assert box.expand("/good").text == "Fine"
    if name != ".gitignore":
        assert f"{box.path(name)}: Not a regular file" in box.view().warnings()[0]


def test_link_loops_are_named(box):
    box.write(
        {".xcsh/commands/a.md": {"symlink": "a.md"}, ".xcsh/commands/up": {"symlink": ".."}, **GOOD}
    )
    warnings = "\n".join(box.view().warnings())
    assert "up: not followed: it is a link loop" in warnings
    assert "a.md: Cannot read the file: Too many levels of symbolic links" in warnings
    assert box.expand("/good").text == "Fine"


def test_an_unreadable_file_is_named(box, monkeypatch):
    """Simulated, because permissions do not bind root."""
    real_open = os.open

    def refuse(path, *rest, **options):
        if str(path).endswith("secret.md"):
            raise PermissionError(13, "Permission denied")
        return real_open(path, *rest, **options)

    box.write({".xcsh/commands/secret.md": "S", **GOOD})
    monkeypatch.setattr(os, "open", refuse)
    assert box.statuses() == {
        ".xcsh/commands/good.md": "active",
        ".xcsh/commands/secret.md": "not-loaded",
    }
    assert "Permission denied" in box.problems(".xcsh/commands/secret.md")[0].message


def test_ignore_lines_that_do_not_compile_are_skipped(box):
    box.write({".gitignore": "!\na\\\n[z-a]\nb.md\n", ".xcsh/commands/b.md": "B", **GOOD})
    assert box.statuses() == {
        ".xcsh/commands/b.md": "not-loaded",
        ".xcsh/commands/good.md": "active",
    }


def test_negation_unhides_a_dot_file_only_in_the_release(box):
    box.write({".xcsh/commands/.ignore": "!.a.md\n", ".xcsh/commands/.a.md": "A"})
    assert box.expand("/.a").outcome == "passthrough"
    box.host = "xcsh-17"
    assert box.expand("/.a").text == "A"


@pytest.mark.skipif(not shutil.which("git"), reason="git is the judge")
def test_ignore_rules_agree_with_git(box):
    names = [
        f"{folder}{name}.md" for folder in ("", "a/", "b/", "a/b/", "b/a/a/") for name in "abc"
    ]
    box.write({f".xcsh/commands/{name}": "x" for name in names})
    subprocess.run(["git", "init", "--quiet"], check=True)
    box.host = "xcsh-17"
    generator = random.Random(1)
    pieces = ["a", "b", "*", "**", "a.md", "*.md", "?.md", "[ab].md", "c*"]
    for _ in range(60):
        lines = [
            generator.choice(["", "!"])
            + generator.choice(["", "/"])
            + "/".join(generator.choices(pieces, k=generator.randint(1, 3)))
            + generator.choice(["", "", "/"])
            for _ in range(5)
        ]
        box.write({".xcsh/commands/.gitignore": "\n".join(lines)})
        listed = subprocess.check_output(
            ["git", "ls-files", "--others", "--exclude-standard", "*.md"], text=True
        )
        loaded = {path for path, status in box.statuses().items() if status != "not-loaded"}
        assert loaded == set(listed.split()), lines
