import asyncio
import json
import random
import shutil
import subprocess
import sys

import pytest
from lsprotocol import types

from slash_lsp.project import queries
from tests.sandbox import REGISTRY, is_running, registry
from tests.server.editor import Editor, eventually

A = ".xcsh/commands/a.md"
SERVER = [sys.executable, "-m", "slash_lsp"]


def framed(*messages):
    bodies = [
        m if isinstance(m, bytes) else json.dumps({"jsonrpc": "2.0", **m}).encode()
        for m in messages
    ]
    return b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)


def answer_to(server, number):
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        while server.stdout.readline().strip():
            pass
        message = json.loads(server.stdout.read(length))
        if message.get("id") == number and "method" not in message:
            return message


def test_every_request_gets_an_answer(box):
    place = {
        "textDocument": {"uri": "file:///not/open.md"},
        "position": {"line": 0, "character": 0},
    }
    whole = place | {"range": dict.fromkeys(("start", "end"), place["position"])}
    exchanges = [
        ("textDocument/hover", place, -32002),
        ("initialize", {"capabilities": 7}, -32602),
        ("initialize", {"capabilities": {}}, None),
        ("textDocument/hover", {}, -32602),
        ("textDocument/hover", None, -32602),
        ("textDocument/hover", place | {"position": {"line": -1, "character": "x"}}, -32602),
        ("textDocument/hover", place, None),
        ("textDocument/formatting", {}, -32601),
        (7, {}, -32601),
        ("workspace/executeCommand", {"command": "nope"}, -32602),
        ("workspace/executeCommand", {"command": "slash.list", "arguments": [{"uri": 1}]}, -32602),
        (
            "workspace/executeCommand",
            {"command": "slash.expand", "arguments": [{"text": "hi", "jsonrpc": "x"}]},
            None,
        ),
        ("workspace/executeCommand", {"command": "slash.expandInPlace"}, -32602),
        (
            "workspace/executeCommand",
            {"command": "slash.move", "arguments": [{"cwd": "~\0"}]},
            -32602,
        ),
        (
            "textDocument/codeAction",
            whole | {"context": {"diagnostics": [], "only": [None]}},
            -32602,
        ),
        ("shutdown", None, None),
        ("textDocument/hover", place, -32600),
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(SERVER, stdin=pipe, stdout=pipe, stderr=pipe) as server:
        for number, (method, params, code) in enumerate(exchanges):
            noise = [b"{not json", {"method": "textDocument/didChange", "params": {}}]
            server.stdin.write(framed(*noise, {"id": number, "method": method, "params": params}))
            server.stdin.flush()
            answer = answer_to(server, number)
            assert answer.get("error", {}).get("code") == code, (method, answer)
            assert "Traceback" not in json.dumps(answer)
        _, errors = server.communicate(framed({"method": "exit"}))
    assert (server.returncode, errors) == (0, b"")


@pytest.mark.parametrize("how", ["closes the pipe", "dies"])
@pytest.mark.slow
async def test_the_server_exits_with_its_client(box, how):
    box.write({A: "A"})
    client = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    with client, subprocess.Popen(SERVER, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        start = {
            "id": 1,
            "method": "initialize",
            "params": {"processId": client.pid, "capabilities": {}},
        }
        listing = {
            "id": 2,
            "method": "workspace/executeCommand",
            "params": {"command": "slash.list"},
        }
        server.stdin.write(framed(start, {"method": "initialized", "params": {}}, listing))
        server.stdin.flush()
        answer_to(server, 2)
        if how == "dies":
            client.communicate(b"\n")
        else:
            server.stdin.close()
        await eventually(lambda: not is_running(server.pid))
        client.kill()


async def test_stale_diagnostics_never_overwrite_newer_ones(box, editor):
    box.write({A: "{{#each args}}" + "{{this}}" * 8000})
    published = []
    editor.client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = published.append
    await editor.start()
    editor.open(A)
    for number in range(30):
        editor.change(A, "{{this}}" * 3000 + "{{" if number % 2 == 0 else "Fine")
        await asyncio.sleep(0.003 * (number % 5))
    await eventually(lambda: published and published[-1].version == 30)
    await editor.run("slash.refresh")
    versions = [report.version for report in published if report.version is not None]
    assert versions == sorted(versions)
    assert (published[-1].version, list(published[-1].diagnostics)) == (30, [])


async def agrees_with_a_fresh_scan(box, editor):
    async def holds():
        return await editor.run("slash.list", {"all": True}) == queries.listing(
            box.views(), include_inactive=True
        )

    await eventually(holds, seconds=60)


@pytest.mark.parametrize(("host", "seed"), [("xcsh", 1), ("xcsh-17", 2), ("claude", 3)])
@pytest.mark.slow
async def test_after_any_changes_the_live_catalog_equals_a_fresh_scan(box, editor, host, seed):
    generator = random.Random(seed)
    folders = [
        ".xcsh/commands",
        ".claude/commands",
        ".claude/commands/sub",
        "~/.codex/commands",
        "~/plugins/kit/commands",
    ]
    texts = ["One", "Two", "---\nname: b\n---\nNamed", "---\na: b: c\n---\n"]

    def name():
        return f"{generator.choice(folders)}/{generator.choice('abc')}.md"

    def move():
        source, target = box.path(name()), box.path(name())
        if source.exists() and target.parent.exists():
            source.replace(target)

    changes = [
        *[lambda: box.write({name(): generator.choice(texts)})] * 5,
        move,
        lambda: box.path(name()).unlink(missing_ok=True),
        lambda: shutil.rmtree(box.path(generator.choice(folders)), ignore_errors=True),
        lambda: box.write(
            {
                generator.choice([".ignore", ".claude/commands/.gitignore"]): generator.choice(
                    ["", "a.md", "sub/"]
                )
            }
        ),
        lambda: box.write({REGISTRY: generator.choice([registry(kit={}), "{"])}),
        lambda: box.write({".claude/skills/a/SKILL.md": generator.choice(texts)}),
    ]
    box.host = host
    await editor.start(options={"host": host})
    for _ in range(15):
        for _ in range(generator.randint(1, 6)):
            generator.choice(changes)()
        await agrees_with_a_fresh_scan(box, editor)


@pytest.mark.slow
async def test_a_branch_switch_changes_thousands_at_once(box, editor):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.test", *arguments],
            check=True,
            capture_output=True,
        )

    git("init")
    for branch, numbers in (("old", range(2000)), ("new", range(1000, 3000))):
        git("switch", "--orphan", branch)
        box.write({f".xcsh/commands/c{number}.md": branch for number in numbers})
        git("add", ".")
        git("commit", "-m", branch)
    await editor.start()
    await editor.expands("/c1500", "new")
    git("switch", "old")
    await agrees_with_a_fresh_scan(box, editor)
    assert await editor.text_of("/c1500") == "old"


@pytest.mark.slow
async def test_without_watches_it_polls_and_says_so(box, editor):
    box.write({A: "One"})
    await editor.start(backend="without_watches")
    await eventually(lambda: editor.client.messages)
    for text in ("Two", "Three"):
        box.write({A: text})
        await editor.expands("/a", text)
    (said,) = editor.client.messages
    assert "watch limit reached), so it polls" in said.message


async def test_one_changed_file_is_the_only_one_parsed_again(box, editor, monkeypatch):
    monkeypatch.setenv("LOUD_PARSE_LOG", str(log := box.path("/parsed")))
    box.write({f".loud/prompts/c{number}.txt": f"psst{number}" for number in range(50)})
    await editor.start(backend="plain", options={"host": "loud"})
    await eventually(lambda: len(editor.client.diagnostics) == 50)
    await editor.run("slash.list")
    log.write_text("")
    box.write({".loud/prompts/c1.txt": "Changed"})
    await editor.expands("/c1", "CHANGED")
    box.write({".loud/prompts/c99.txt": "Added"})
    await editor.expands("/c99", "ADDED")
    await editor.diagnostics(".loud/prompts/c1.txt")
    await editor.run("slash.list")
    # The changed file's earlier text may be read too, to see if the listing of skills still holds.
    assert set(log.read_text().split()) - {"psst1"} == {"Changed", "Added"}


async def test_only_an_added_or_removed_file_is_examined(box, editor):
    log = box.path("/examined")
    box.write({A: "Old"})
    await editor.start(backend="logging_stats")
    await editor.expands("/a", "Old")
    await editor.run("slash.refresh")  # By now the file is old enough for its time to be trusted.
    log.write_text("")
    box.write({".xcsh/commands/b.md": "Added"})
    await editor.expands("/b", "Added")
    box.remove(".xcsh/commands/b.md")
    await editor.expands("/b", "/b")
    assert "b.md" in log.read_text() and str(box.path(A)) not in log.read_text()


async def test_a_percent_encoded_uri_names_the_same_file(box, editor):
    box.write({".xcsh/commands/é #.md": "{{", A: "Saved"})
    await editor.start()
    await editor.diagnostics(".xcsh/commands/é #.md", "not-loaded", "template-syntax")
    editor.open(editor.uri(A).replace("/a.md", "/%61%2Emd"), "Unsaved")
    assert await editor.text_of("/a") == "Unsaved"


@pytest.mark.slow
async def test_a_stream_of_changes_does_not_hold_up_a_command(box, editor):
    box.write({A: "A"})
    await editor.start(backend="slow_scans")
    request = asyncio.ensure_future(editor.text_of("/a"))

    def is_answered():
        editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([]))
        return request.done()

    await eventually(is_answered)
    assert request.result() == "A"


@pytest.mark.slow
async def test_a_change_on_disk_while_the_server_exits_is_ignored(box):
    editor = await Editor(box.write({A: "A"})).start(backend="lingering_exit")
    await editor.expands("/a", "A")
    await editor.client.shutdown_session()
    await editor.client.stop()
    assert box.path(A).read_text() == "Changed"
    assert editor.client.messages == []
