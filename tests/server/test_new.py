"""`slash.new`."""

import pytest
from pygls.exceptions import JsonRpcInvalidParams

from tests.server.editor import Editor


@pytest.fixture
async def editor(box):
    box.write({".claude/commands/old.md": "Old", ".gemini/settings.json": "{}"})
    editor = await Editor(box).start()
    yield editor
    await editor.client.shutdown_session()
    await editor.client.stop()


async def test_it_offers_the_agents_in_use_and_creates_a_command_that_runs_at_once(box, editor):
    request = {"kind": "command", "name": "ship"}
    asked = await editor.run("slash.new", request)
    assert (asked["uri"], [h["name"] for h in asked["hosts"]]) == (None, ["claude", "gemini"])
    created = await editor.run("slash.new", request | {"host": "gemini"})
    assert (created["uri"], created["typed"]) == (editor.uri(".gemini/commands/ship.toml"), "/ship")
    assert (await editor.text_of("/ship today")).strip() == "today"


async def test_a_refusal_is_an_error_with_the_reason(box, editor):
    for change, reason in [
        ({}, "already exists"),
        ({"host": "codex"}, "Make a skill"),
        ({"host": "nobody"}, "`host` must be"),
        ({"kind": ["agent"]}, "`kind` must be"),
    ]:
        with pytest.raises(JsonRpcInvalidParams, match=reason):
            await editor.run(
                "slash.new", {"kind": "command", "name": "old", "host": "claude"} | change
            )
    assert box.path(".claude/commands/old.md").read_text() == "Old"
