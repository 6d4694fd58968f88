import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import CHAT, span

A = ".claude/commands/zap.md"
FILES = {
    A: '---\nargument-hint: "<what>"\n---\n😀 $1',
    "docs/guide.md": "😀 `/zap it`\r\n/zap\r\n/zapper and/zap /zap/x",
    ".claude/commands/caller.md": "Then run `/zap`.",
    "build/ignored.md": "/zap",
    "node_modules/x/README.md": "/zap",
    ".gitignore": "build/",
}


async def test_definition_references_and_symbols(box, editor):
    box.write(FILES)
    await editor.start()
    place = editor.open(CHAT, "/z‸ap x")
    (location,) = await editor.ask(types.TEXT_DOCUMENT_DEFINITION, **place)
    assert location.uri == editor.uri(A)
    found = await editor.ask(
        types.TEXT_DOCUMENT_REFERENCES,
        context=types.ReferenceContext(include_declaration=False),
        **place,
    )
    assert [(item.uri, item.range) for item in found] == [
        (CHAT, span(0, 0, 0, 4)),
        (editor.uri(".claude/commands/caller.md"), span(0, 10, 0, 14)),
        (editor.uri("docs/guide.md"), span(0, 4, 0, 8)),
        (editor.uri("docs/guide.md"), span(1, 0, 1, 4)),
    ]
    (symbol,) = await editor.ask(types.WORKSPACE_SYMBOL, query="zp")
    assert (symbol.name, symbol.location.uri) == ("/zap", editor.uri(A))


@pytest.mark.usefixtures("xcsh_user")
async def test_rename(box, editor):
    box.write(FILES)
    await editor.start()
    place = editor.open(A)
    assert (await editor.ask(types.TEXT_DOCUMENT_PREPARE_RENAME, **place)).placeholder == "zap"
    *edits, move = (
        await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="swat", **place)
    ).document_changes
    assert (move.old_uri, move.new_uri) == (editor.uri(A), editor.uri(".claude/commands/swat.md"))
    assert [edit.text_document.uri for edit in edits] == [
        editor.uri(".claude/commands/caller.md"),
        editor.uri("docs/guide.md"),
    ]
    assert edits[1].edits[0] == types.TextEdit(span(0, 5, 0, 8), "swat")
    with pytest.raises(JsonRpcException, match="would run the built-in"):
        await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="plan", **place)


@pytest.mark.usefixtures("xcsh_user")
async def test_signature_hints_tokens_and_lens(box, editor):
    box.write(FILES)
    await editor.start()
    call = editor.open(CHAT, "/zap x‸")
    assert (await editor.ask(types.TEXT_DOCUMENT_SIGNATURE_HELP, **call)).signatures[
        0
    ].label == "/zap <what>"
    (hint,) = await editor.ask(
        types.TEXT_DOCUMENT_INLAY_HINT, text_document=call["text_document"], range=span(0, 0, 1, 0)
    )
    assert (hint.label, hint.position.character) == ("what:", 5)
    file = {"text_document": editor.open(A)["text_document"]}
    tokens = await editor.ask(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, **file)
    assert list(tokens.data) == [1, 0, 13, 0, 0, 2, 3, 2, 1, 0]
    status, preview = await editor.ask(types.TEXT_DOCUMENT_CODE_LENS, **file)
    assert status.command.title == "/zap: active"
    await editor.run(preview.command.command, *preview.command.arguments)
    assert editor.client.messages[-1].message == "😀 <what>"


@pytest.mark.usefixtures("xcsh_user")
async def test_quick_fixes_that_edit_move_create_and_open(box, editor):
    box.write({A: "${{ a }}", "~/" + A: "Winner"})
    await editor.start()

    async def actions(name, text=None):
        document = editor.open(name, text)["text_document"]
        context = types.CodeActionContext([], only=["quickfix"])
        return await editor.ask(
            types.TEXT_DOCUMENT_CODE_ACTION,
            text_document=document,
            range=span(0, 0, 0, 0),
            context=context,
        )

    # Claude Code reads this file too, and would keep the backslash of xcsh's escape.
    rename, open_winner, *ignores = await actions(A)
    assert [action.title for action in ignores] == [
        f"Ignore `{code}` in this file" for code in ("shadowed", "template-drops-text")
    ]
    assert rename.edit.document_changes[0].new_uri == editor.uri(".claude/commands/zap-project.md")
    assert open_winner.title == f"Open the winner, ~/{A}"
    await editor.run("slash.open", {"path": str(box.path("~/" + A))})
    assert editor.client.shown_documents[0].uri == editor.uri("~/" + A)
    assert [action.title for action in await actions("a.chat.md", "/novel")] == [
        "Create .claude/commands/novel.md"
    ]
    own = ".xcsh/commands/own.md"
    escape, _ignore = await actions(own, "${{ a }}")
    assert list(escape.edit.changes[editor.uri(own)]) == [types.TextEdit(span(0, 1, 0, 1), "\\")]


async def test_a_subagent_is_checked_as_it_is_typed(box, editor):
    name, text = ".claude/agents/a.md", "---\nname: a\ndescription: Checks.\n---\nYou check."
    box.write({name: text.replace("description", "about")})
    await editor.start()
    await editor.diagnostics(name, "not-loaded")
    editor.open(name)
    editor.change(name, text.replace("Checks.", "Checks.\ntools: read"))
    await editor.diagnostics(name, "frontmatter-value")
    listing = await editor.run("slash.list", {"all": True, "details": True})
    [row] = (row for row in listing["commands"] if row["name"] == "a")
    assert (row["kind"], row["status"]) == ("agent", "active")


async def test_a_workflow_is_renamed_in_its_meta(box, editor):
    name = ".claude/workflows/file.js"
    box.write({name: "export const meta = {name: 'sweep', description: 'Sweeps.'}"})
    await editor.start()
    place = editor.open(CHAT, "/sw‸eep")
    assert "Sweeps." in (await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)).contents.value
    edit = await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="mop", **place)
    [own] = (each for each in edit.document_changes if each.text_document.uri == editor.uri(name))
    assert [each.new_text for each in own.edits] == ["'mop'"]
