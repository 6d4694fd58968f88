import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from slash_lsp.edits.writing import create_file, remove_file, replace_content
from slash_lsp.hosts import all_hosts

A = ".xcsh/commands/a.md"
OLD, NEW = "---\ndescripton: d\n---\nGo", "---\ndescription: d\n---\nGo"

# Dies, with no cleaning up, at the given step of all that it does to temporary files.
DYING_WRITER = """
import os, sys
from slash_lsp.cli import main
steps = int(sys.argv.pop(1))
def count(event, arguments):
    global steps
    if event.startswith(("open", "os.")) and any(".tmp" in str(each) for each in arguments):
        if (steps := steps - 1) == 0:
            os._exit(9)
sys.addaudithook(count)
print(flush=True)
sys.stdin.read()
sys.exit(main(["check", "--fix"]))
"""


def run_together(steps):
    command, pipe = [sys.executable, "-c", DYING_WRITER], subprocess.PIPE
    writers = [
        subprocess.Popen([*command, str(n)], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        for n in steps
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    for writer in writers:
        with writer:
            writer.stdout.read()
    return [writer.returncode for writer in writers]


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
def test_with_several_writers_and_kills_each_file_is_wholly_old_or_new(box, seed):
    generator = random.Random(seed)
    bodies = {f".xcsh/commands/c{n}.md": f" {n}" * generator.randint(1, 5000) for n in range(100)}
    box.write({name: OLD + body for name, body in bodies.items()})

    def states():
        return {box.path(name).read_text().removesuffix(body) for name, body in bodies.items()}

    assert set(run_together([generator.randint(8, 60) for _ in range(4)])) == {9}
    assert states() == {OLD, NEW}
    assert set(box.statuses()) == set(bodies)
    statuses = run_together([0, 0, generator.randint(1, 60)])
    if os.name == "nt":  # There a run gives up on a lock after ten tries.
        assert states() <= {OLD, NEW}
        statuses = run_together([0]) * 2
    assert (statuses[:2], states()) == ([0, 0], {NEW})


def test_no_host_loads_what_a_killed_writer_leaves_and_a_later_one_clears_it(box, cli):
    box.write({A: OLD})
    assert run_together([3]) == [9]
    (left,) = set(box.path(A).parent.iterdir()) - {box.path(A)}
    for host in all_hosts():
        box.host = host.name
        for folder in host.patterns.folders:
            box.write({f"{folder.root}/{folder.name}/{x}{left.name}": NEW for x in ("", "s/")})
        assert not [path for path in box.statuses() if left.name in path]
    os.utime(left, (0, 0))
    cli("check", "--fix")
    assert (left.exists(), box.path(A).read_text()) == (False, NEW)


def test_writers_with_different_changes_lose_none(box):
    path = box.write({"log": ""}).path("log")

    def append(number):
        try:
            before = path.read_bytes()
            replace_content(str(path), before, before + b"%d\n" % number)
        except OSError:
            return None
        return number

    with ThreadPoolExecutor(2 if os.name == "nt" else 6) as pool:
        written = [n for n in pool.map(append, range(200)) if n is not None]
    assert written and sorted(map(int, path.read_text().split())) == written


def test_a_write_waits_for_a_reader(box, monkeypatch):
    path = box.write({"a": "old"}).path("a")
    with path.open() as reader:
        monkeypatch.setattr(time, "sleep", lambda _: reader.close())
        replace_content(str(path), b"old", b"new")
    with path.open() as reader:
        assert reader.read() == "new"
        remove_file(str(path))
    assert os.listdir() == []


@pytest.mark.skipif(os.name != "nt", reason="other systems replace a file that is open")
def test_an_edit_saved_while_the_write_waits_is_kept(box, monkeypatch):
    path = box.write({"a": "old"}).path("a")

    def save(_):
        editor.write("mine")
        editor.close()

    with path.open("r+") as editor, pytest.raises(OSError, match="it changed"):
        monkeypatch.setattr(time, "sleep", save)
        replace_content(str(path), b"old", b"new")
    assert (os.listdir(), path.read_text()) == (["a"], "mine")


@pytest.mark.skipif(os.name != "nt", reason="other systems replace a file that is open")
def test_a_file_that_stays_open_is_left(box):
    path = box.write({"a": "old"}).path("a")
    with path.open(), pytest.raises(PermissionError):
        replace_content(str(path), b"old", b"new")
    assert (os.listdir(), path.read_text()) == (["a"], "old")


def test_an_edit_saved_during_the_write_is_kept(box, cli, monkeypatch):
    box.write({A: OLD})
    monkeypatch.setattr(os, "fsync", lambda _: box.write({A: "Mine"}))
    run = cli("check", "--fix")
    assert (run.status, "it changed" in run.err) == (1, True)
    assert [path.read_text() for path in box.path(A).parent.iterdir()] == ["Mine"]


@pytest.mark.parametrize("flags", [[], ["--diff"]])
def test_a_file_with_hard_links_is_refused(box, cli, flags):
    box.write({A: OLD}).path("twin").hardlink_to(box.path(A))
    run = cli("check", "--fix", *flags)
    assert (run.status, "several hard links" in run.err, "+++" in run.out) == (1, True, False)
    assert (box.path(A).read_text(), box.path(A).samefile(box.path("twin"))) == (OLD, True)


@pytest.mark.parametrize("has_links", [True, False])
def test_creating_never_replaces(box, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    create_file("a", b"first")
    with pytest.raises(FileExistsError):
        create_file("a", b"second")
    assert (os.listdir(), box.path("a").read_text()) == (["a"], "first")


def test_init_keeps_a_file_that_appears_meanwhile(box, cli, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: box.write({".slash-lsp.toml": "# Mine"}))
    assert (cli("init").status, box.path(".slash-lsp.toml").read_text()) == (1, "# Mine")


def test_init_follows_no_link(box, cli):
    box.write({".slash-lsp.toml": {"symlink": "../home/absent"}})
    assert (cli("init").status, os.listdir(box.home)) == (1, [])


@pytest.mark.parametrize(
    "text",
    [
        OLD,
        "",
        "[]",
        '{"version": 1}',
        '{"version": 2, "findings": []}',
        '{"version": 1, "findings": ["mine"]}',
    ],
)
def test_a_baseline_replaces_no_other_file(box, cli, text):
    box.write({A: text, (other := ".xcsh/commands/b.md"): OLD})
    run = cli("check", "--fix", "--write-baseline", A, other)
    assert (run.status, "is no baseline" in run.err) == (2, True)
    assert [box.path(name).read_text() for name in (A, other)] == [text, OLD]


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
@pytest.mark.parametrize("name", ["link", "broken", "pipe", "folder", "out/new.json", "twin"])
def test_a_baseline_replaces_only_a_regular_file(box, cli, name):
    empty = '{"version": 1, "findings": []}'
    links = {"link": "old.json", "broken": "absent", "out": "../home"}
    box.write({A: OLD, "old.json": empty, "other.json": empty, "folder/a": ""})
    box.write({link: {"symlink": target} for link, target in links.items()})
    os.mkfifo("pipe")
    os.link("other.json", "twin")
    before = {each: os.lstat(each).st_ino for each in os.listdir()}
    run = cli("check", "--write-baseline", name)
    assert (run.status, "nothing was written" in run.err) == (2, True)
    assert {each: os.lstat(each).st_ino for each in os.listdir()} == before
    assert (box.path("old.json").read_text(), os.listdir(box.home)) == (empty, [])


def named_in(path):
    return [row["path"] for row in json.loads(path.read_text())["findings"]]


@pytest.mark.parametrize("flags", [[], ["--no-home"]])
@pytest.mark.parametrize(
    ("cwd", "marker", "expected"),
    [
        ("", "a", [A]),
        ("~/work", "a", [A]),
        ("~/work", "~/.git/HEAD", [f"work/{A}"]),
        ("~/", "a", []),
    ],
)
def test_a_baseline_names_nothing_in_home(box, cli, flags, cwd, marker, expected):
    box.write({"~/.xcsh/commands/private.md": OLD, f"{cwd or '.'}/{A}".replace("//", "/"): OLD})
    box.write({marker: ""})
    run = cli("check", *flags, "--cwd", str(box.path(cwd)), "--write-baseline", "b.json")
    assert (run.status, named_in(box.path("b.json"))) == (0, expected)
    assert flags or "in your home directory" in run.err


def test_a_link_into_home_is_accepted_under_its_own_name(box, cli):
    box.write({"~/private.md": OLD, A: {"symlink": "../../../home/private.md"}})
    cli("check", "--write-baseline", "b.json")
    assert named_in(box.path("b.json")) == [A]
    assert cli("check", "--strict", "--baseline", "b.json").status == 0


def test_a_stored_baseline_that_names_home_opens_and_can_be_replaced(box, cli):
    personal = "~/.xcsh/agent/commands/a.md"
    box.write({A: OLD})
    cli("check", "--write-baseline", "b.json")
    stored = box.path("b.json").read_text().replace(A, personal).replace("\n", "\r\n")
    box.write({"b.json": "\ufeff" + stored, personal: OLD}).path(A).unlink()
    assert [cli("check", "--strict", *f).status for f in ([], ["--baseline", "b.json"])] == [1, 0]
    assert (cli("check", "--write-baseline", "b.json").status, named_in(box.path("b.json"))) == (
        0,
        [],
    )


@pytest.mark.parametrize(
    ("name", "status"),
    [
        (".claude/commands/new.md", 2),
        (".gemini/commands/new.toml", 2),
        ("bare/new.md", 2),
        (".claude/commands/accepted.json", 0),
    ],
)
def test_a_new_baseline_never_becomes_a_command(box, cli, name, status):
    box.write({".claude/commands/a.md": "A", "bare/b.md": "B"})
    run = cli("check", "--commands", "bare", "--write-baseline", name)
    assert (run.status, box.path(name).exists()) == (status, status == 0)
    assert ("as a command" in run.err) == (status == 2)
