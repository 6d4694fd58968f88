import asyncio
import os
import signal

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams, JsonRpcRequestCancelled

from tests.sandbox import is_running, script
from tests.server.editor import CHAT, Editor, eventually

GO = ".xcsh/commands/go/index.mjs"
TRUST = {"trustScripts": True}
SPIN = script("fs.writeFileSync('pid', `${process.pid} ${process.ppid}`); for (;;);")


async def start_spinning(box, editor):
    box.write({GO: SPIN})
    await editor.start(options=TRUST)
    parameters = types.ExecuteCommandParams("slash.expand", [{"text": "/go"}])
    request = asyncio.wrap_future(
        editor.client.protocol.send_request(
            types.WORKSPACE_EXECUTE_COMMAND, parameters, msg_id="spin"
        )
    )
    pids = await eventually(
        lambda: box.path("pid").exists() and box.path("pid").read_text().split()
    )
    return request, *map(int, pids)


async def test_only_an_explicit_expansion_runs_a_trusted_script(box, editor, runtime):
    runtime("node")
    noise = (
        "console.log('Content-Length: 5\\r\\n\\r\\n'); console.error('x'.repeat(1e6)); return 'Ran'"
    )
    box.write(
        {GO: script(noise) + "fs.writeFileSync('marker', '');", ".xcsh/commands/go.md": "File"}
    )
    await editor.start(options=TRUST)
    place = editor.open(CHAT, "/g‸o")
    await editor.diagnostics(CHAT, "shadows")
    assert "never runs" in (await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)).contents.value
    assert (await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)).items[0].label == "/go"
    assert await editor.text_of("/go", preview=True) is None
    assert not box.path("marker").exists()
    assert await editor.text_of("/go") == "Ran"
    assert box.path("marker").exists()


@pytest.mark.parametrize("name", ["node", "bun"])
async def test_cancelling_ends_the_script(box, editor, runtime, name):
    runtime(name)
    request, child, _ = await start_spinning(box, editor)
    assert await editor.text_of("still here") == "still here"
    editor.client.protocol.notify(types.CANCEL_REQUEST, types.CancelParams("spin"))
    with pytest.raises(JsonRpcRequestCancelled):
        await request
    await eventually(lambda: not is_running(child), seconds=8)


@pytest.mark.parametrize("name", ["node", "bun"])
@pytest.mark.slow
async def test_a_killed_server_leaves_no_script_behind(box, runtime, name):
    runtime(name)
    editor = Editor(box)
    request, child, server = await start_spinning(box, editor)
    os.kill(server, getattr(signal, "SIGKILL", signal.SIGTERM))
    await eventually(lambda: not is_running(child))
    await asyncio.gather(request, editor.client.stop(), return_exceptions=True)


async def test_move(box, editor):
    box.write(
        {
            ".xcsh/commands/a.md": "Here",
            ".xcsh/commands/bad.md": "{{",
            "/other/.xcsh/commands/a.md": "There",
        }
    )
    await editor.start()
    await editor.diagnostics(".xcsh/commands/bad.md", "template-syntax")
    listing = await editor.run("slash.move", {"cwd": "../other"})
    assert [row["description"] for row in listing["commands"] if row["kind"] == "file"] == ["There"]
    assert await editor.text_of("/a", uri=CHAT) == "There"
    await editor.diagnostics(".xcsh/commands/bad.md")
    box.write({"/other/.xcsh/commands/a.md": "Watched"})
    await editor.expands("/a", "Watched")
    with pytest.raises(JsonRpcInvalidParams):
        await editor.run("slash.move", {"cwd": "gone"})


async def test_replay(box, editor):
    box.write({".xcsh/commands/a.md": "A", ".xcsh/commands/bad.md": "{{"})
    await editor.start()
    messages = [{"text": text, "mode": "steer"} for text in ("/a", "one", "two")]
    for will_retry, deliveries in (
        (False, ["send", "send", "steer"]),
        (True, ["send", "steer", "steer"]),
    ):
        replayed = await editor.run("slash.replay", {"messages": messages, "willRetry": will_retry})
        assert ([r["delivery"] for r in replayed["results"]], replayed["restored"]) == (
            deliveries,
            [],
        )
    messages[1]["text"] = "/bad"
    assert (await editor.run("slash.replay", {"messages": messages}))["restored"] == messages
    with pytest.raises(JsonRpcInvalidParams):
        await editor.run("slash.replay", {"messages": [{"text": "a"}]})


async def test_scripts_and_skills_are_watched(box, editor):
    box.write({".xcsh/commands/a.md": "A"})
    await editor.start()
    box.write({".xcsh/extensions/e.ts": "pi.registerCommand('a', {})"})
    await editor.diagnostics(".xcsh/commands/a.md", "shadowed")
    box.write({".xcsh/extensions/e.ts": "pi.registerCommand('b', {})"})
    await editor.diagnostics(".xcsh/commands/a.md")
    box.write({".claude/skills/s/SKILL.md": "S"})
    await editor.expands("/skill:s", f"S\n\n---\n\nSkill: {box.path('.claude/skills/s/SKILL.md')}")
