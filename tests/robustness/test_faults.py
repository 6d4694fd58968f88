"""Hostile input. Each case runs in a child, under caps that only a runaway would reach."""

import contextlib
import json
import os
import subprocess
import sys

import pytest

from slash_lsp.cli import main
from slash_lsp.server.uris import to_path, to_uri
from tests.robustness import hostile
from tests.sandbox import REGISTRY

GOOD = {".xcsh/commands/good.md": "Fine"}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")
@pytest.mark.parametrize("host", hostile.FILES)
@pytest.mark.slow
def test_hostile_input_ends_under_caps_on_memory_and_time(host):
    run = subprocess.run(
        [sys.executable, "-m", "tests.robustness.hostile", host],
        capture_output=True,
        text=True,
        cwd=hostile.CHECKOUT,
    )
    assert run.returncode == 0, run.stdout[-300:] + run.stderr[-3000:]
    assert len(run.stdout.splitlines()) == len(list(hostile.cases(host)))


@pytest.mark.parametrize(
    "name",
    [
        "alias bomb",
        "string alias bomb",
        "merge bomb",
        "deep flow",
        "deep block",
        "nested each",
        "recursive partial",
        "doubling",
        "deep calls",
        "many blocks",
    ],
)
@pytest.mark.slow
def test_a_bomb_is_refused_and_the_rest_keeps_working(box, name):
    box.write({".xcsh/commands/a.md": hostile.BODIES[name], **GOOD})
    assert box.expand("/a x y").error.code == "limit"
    assert "limit" in [problem.code for problem in box.problems(".xcsh/commands/a.md")]
    assert box.expand("/good").text == "Fine"


@pytest.mark.parametrize(
    ("host", "name", "body"),
    [
        ("xcsh", ".xcsh/commands/a.md", "$1" * 100),
        ("xcsh", ".xcsh/commands/a.md", "$@" * 100),
        ("claude", ".claude/commands/a.md", "$0" * 100),
        ("opencode", ".opencode/commands/a.md", "$ARGUMENTS" * 100),
        ("gemini", ".gemini/commands/a.toml", f"prompt = '{'{{args}}' * 100}'"),
    ],
    ids=range(5),
)
def test_the_limits_on_a_message_and_its_expansion(box, host, name, body):
    box.host = host
    assert box.write({name: body}).expand("/a " + "x" * 80_000).outcome == "expanded"
    assert box.expand("/a " + "x" * 90_000).error.code == "limit"
    assert box.expand("é" * (2**20 + 1)).error.code == "limit"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8(box, cli):
    box.write({os.fsdecode(b".xcsh/commands/caf\xe9.md"): "{{", **GOOD})
    assert "caf\\udce9" in cli("list").out
    for form in ("text", "github", "sarif", "json"):
        assert cli("check", "--format", form).status == 1
    (found,) = json.loads(cli("check", "--format", "json").out)["diagnostics"]
    assert to_uri(found["path"]).endswith("caf%E9.md")
    assert to_path(to_uri(found["path"])) == found["path"]


def test_a_file_that_vanishes_during_the_scan(box, monkeypatch):
    real_stat = os.stat

    def vanish(path, **options):
        if str(path).endswith("a.md"):
            box.path(".xcsh/commands/a.md").unlink(missing_ok=True)
        return real_stat(path, **options)

    box.write({".xcsh/commands/a.md": "A", **GOOD})
    monkeypatch.setattr(os, "stat", vanish)
    assert box.statuses() == {".xcsh/commands/good.md": "active"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX users")
def test_no_permission(box):
    """In a child that gives up root, whom permissions do not bind."""
    box.write({".xcsh/commands/secret.md": "S", ".claude/commands/a.md": "A", **GOOD})
    for name in (".xcsh/commands/secret.md", ".claude/commands"):
        box.path(name).chmod(0)
    program = """
import os, slash_lsp, slash_lsp.hosts.xcsh.discovery, slash_lsp.hosts.claude.discovery
workspace = slash_lsp.Workspace(os.environ["HOME"])
if os.getuid() == 0:
    os.chroot(".")
    os.setuid(65534)
workspace.move(os.getcwd())
print(workspace.expand("/good").text, *workspace.warnings, sep="\\n")"""
    text, *warnings = subprocess.check_output(
        [sys.executable, "-c", program], text=True
    ).splitlines()
    box.path(".claude/commands").chmod(0o700)
    assert text == "Fine"
    assert any(
        ".claude/commands: Cannot list the folder: Permission denied" in line for line in warnings
    )
    assert any("secret.md: Cannot read the file: Permission denied" in line for line in warnings)


def test_links_that_fan_out_do_not_multiply_the_walk(box):
    box.host = "claude"
    for level in range(30):
        box.write({f"/d{level}/{name}": {"symlink": box.path(f"/d{level + 1}")} for name in "ab"})
    box.write({"/d30/x.md": "X", ".claude/commands/d": {"symlink": box.path("/d0")}})
    assert list(box.statuses().values()).count("active") == 1


def test_a_forked_check_reports_what_a_plain_one_does(box):
    box.write({f".xcsh/commands/c{n:04}.md": "{{" if n % 7 == 0 else "Fine" for n in range(2100)})
    run = subprocess.run(
        [sys.executable, "-m", "slash_lsp", "check", "--format", "json"], capture_output=True
    )
    paths = [box.short(found["path"]) for found in json.loads(run.stdout)["diagnostics"]]
    assert (run.returncode, paths) == (1, [f".xcsh/commands/c{n:04}.md" for n in range(0, 2100, 7)])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("host", ["xcsh", "claude"])
def test_check_finds_what_the_editor_does_in_odd_files(box, cli, host):
    box.host = host
    files = {
        "~/.claude/commands/large.md": "x" * (2**21 + 1),
        ".claude/commands/large.md": "Shadowed by a file that is too large to read",
        ".claude/commands/dangling.md": {"symlink": "nowhere"},
        ".claude/commands/wide.md": "---\ndescripton: é\n---\n".encode("utf-16"),
    }
    box.write(files)
    os.mkfifo(box.path(pipe := ".claude/commands/pipe.md"))
    report = json.loads(cli("check", "--host", host, "--format", "json").out)["diagnostics"]
    expected = [(name, p.message) for name in (*files, pipe) for p in box.problems(name)]
    assert {name for name, _ in expected} >= {*list(files)[:3], pipe}
    assert sorted((box.short(d["path"]), d["message"]) for d in report) == sorted(expected)


def test_a_file_that_changes_between_its_listing_and_its_reading(box, cli, monkeypatch):
    box.write({f".xcsh/commands/{name}.md": "Fine" for name in ("gone", "grown", "replaced")})
    folder, real_scandir = box.path(".xcsh/commands"), os.scandir

    def change_once_listed(path):
        if path != str(folder) or not (folder / "gone.md").exists():
            return real_scandir(path)
        listed = list(real_scandir(path))
        (folder / "grown.md").write_text("Fine until {{")
        for name in ("gone.md", "replaced.md"):
            (folder / name).unlink()
        (folder / "replaced.md").mkdir()
        return contextlib.nullcontext(listed)

    monkeypatch.setattr(os, "scandir", change_once_listed)
    report = json.loads(cli("check", "--format", "json").out)["diagnostics"]
    assert [(os.path.basename(found["path"]), found["code"]) for found in report] == [
        ("grown.md", "template-syntax")
    ]
    assert report == json.loads(cli("check", "--format", "json").out)["diagnostics"]


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/My%20Work/caf%C3%A9.md", "C:\\My Work\\café.md"),
        ("file:///C:/a%23b/100%25.md", "C:\\a#b\\100%.md"),
        ("file:///d:", "D:\\"),
        ("file://localhost/c:/a.md", "C:\\a.md"),
        ("file://localhost/c%24/a.md", "\\\\localhost\\c$\\a.md"),
        ("file://server/share/a.md", "\\\\server\\share\\a.md"),
    ],
)
def test_windows_uris(uri, path):
    assert to_path(uri, windows=True) == path
    assert to_path(to_uri(path, windows=True), windows=True) == path


@pytest.mark.parametrize(
    "uri", ["file://", "untitled:Untitled-1", "slash://chat/1", "", "file:///a%00"]
)
def test_uris_without_a_file(uri):
    assert to_path(uri, windows=False) is None


@pytest.mark.slow
def test_a_registry_full_of_faults_is_reported_up_to_the_cap(box, xcsh_user):
    box.write(
        {REGISTRY: json.dumps({"version": 2, "plugins": {f"p{n}": [] for n in range(30_000)}})}
    )
    marks = box.marks(REGISTRY)
    assert (len(marks), marks[-1]) == (200, ("plugin-registry", '"p199"'))


@pytest.mark.parametrize("path", ["a\0", "\ud800", "~/\ud800"])
@pytest.mark.parametrize("host", ["xcsh", "xcsh-17", "claude", "opencode"])
def test_an_invalid_path_in_a_setting_breaks_nothing_else(box, cli, host, path):
    plugins = {"bad@shop": [{"installPath": path}]}
    skills = {"paths": [path], "customDirectories": [path]}
    box.write(
        {
            REGISTRY: json.dumps({"version": 2, "plugins": plugins}),
            ".claude/settings.json": json.dumps({"enabledPlugins": {"bad@shop": True}}),
            ".xcsh/settings.json": json.dumps({"skills": skills, "extensions": [path]}),
            "opencode.json": json.dumps({"skills": skills}),
            ".claude/commands/ok.md": "Fine",
            ".opencode/commands/ok.md": "Fine",
        }
    )
    box.host = host
    assert box.expand("/ok").text == "Fine"
    assert box.view().failures == []
    assert cli("doctor", "--host", host).status == 0


def test_an_oversized_ignore_file_is_reported(box):
    box.write({".gitignore": "good.md\n" + "#" * 2**21, **GOOD})
    assert box.marks(".gitignore") == [("limit", "")]


def test_a_closed_input_is_wrong_usage(box, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    assert [main(["expand", flag]) for flag in ("-", "--batch")] == [2, 2]
