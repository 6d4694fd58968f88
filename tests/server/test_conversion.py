from lsprotocol import types

from tests.server.editor import span

GO = ".claude/commands/go.md"


async def offers(editor, line):
    found = await editor.ask(
        types.TEXT_DOCUMENT_CODE_ACTION,
        text_document=editor.identifier(GO),
        range=span(line, 0, line, 0),
        context=types.CodeActionContext([]),
    )
    return {each.title: each for each in found if each.title.startswith("Convert")}


async def test_a_code_action_converts_the_buffer_and_replaces_nothing(box, editor):
    box.write({GO: "Old", ".claude/commands/other.md": "Other"})
    await editor.start()
    editor.open(GO, "Fix $0\nat $1")
    assert await offers(editor, 1) == {}
    actions = await offers(editor, 0)
    assert (len(actions), "Convert for Claude Code" in actions) == (7, False)
    argument = {"uri": editor.uri(GO), "to": "pi"}
    # The test client reads an action's command as text.
    assert "slash.convert" in actions["Convert for pi"].command
    assert str(argument) in actions["Convert for pi"].command
    (result,) = (await editor.run("slash.convert", argument))["results"]
    assert result["verdict"] == "exact"
    assert editor.client.messages[-1].message == "/go in pi is exact."
    assert [path.read_text() for path in box.path(".pi/prompts").iterdir()] == ["Fix $1\nat $2\n"]
    editor.change(GO, "Other")
    await editor.run("slash.convert", argument)
    assert "exists, and differs" in editor.client.messages[-1].message
    assert box.path(".pi/prompts/go.md").read_text() == "Fix $1\nat $2\n"
