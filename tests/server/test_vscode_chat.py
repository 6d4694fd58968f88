"""The input of VS Code's Chat, which sends text and runs none of the agent's code."""

from lsprotocol import types

from tests.sandbox import script
from tests.server.editor import CHAT, span

CLAUDE = {"host": "claude"}
FILES = {
    ".claude/commands/deploy.md": "---\nallowed-tools: Bash(make:*)\n---\nShip $ARGUMENTS !`make`",
    ".claude/commands/logins.md": "List them",
    ".claude/commands/src.md": "Read it",
    ".claude/skills/pdf/SKILL.md": "---\ndescription: PDFs\n---\nRead PDFs",
    ".github/prompts/triage.prompt.md": "Triage",
    "src/app.py": "",
    "lib2/app.py": "",
}


async def labels(editor, name, text):
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **editor.open(name, text))
    return [item.label for item in found.items]


async def test_chat_offers_only_text_that_it_does_not_list_itself(box, editor):
    box.write(FILES)
    await editor.start(options=CLAUDE)
    assert await labels(editor, CHAT, "/") == ["/deploy", "/logins", "/src"]
    assert await labels(editor, CHAT, "@s") == []
    assert {"/pdf", "/clear"} <= set(await labels(editor, "a.chat.md", "/"))


async def test_chat_is_silent_on_what_is_not_wrong(box, editor):
    box.write(FILES)
    await editor.start(options=CLAUDE)
    editor.open(CHAT, "")
    for text in (
        *("/dep", "/setupT", "/tri", "/clear", "/setupTests now", "/triage 12", "/pdf", "/lib2 is"),
        *("GET /login", "GET /logins", "Try /login", "Look in /src", "@workspace /deploy", "@a.ts"),
    ):
        editor.change(CHAT, "/zzz")
        await editor.diagnostics(CHAT, "unknown-command")
        editor.change(CHAT, text)
        await editor.diagnostics(CHAT)


async def test_chat_says_what_it_will_do_and_offers_no_fix(box, editor):
    box.write(FILES)
    await editor.start(options=CLAUDE)
    editor.open(CHAT, "/deplyo x")
    (found,) = await editor.diagnostics(CHAT, "unknown-command")
    assert found.message.endswith("so Chat sends it as typed. Did you mean `/deploy`?")
    request = {"range": span(0, 0, 0, 1), "context": types.CodeActionContext([])}
    asked = editor.ask(
        types.TEXT_DOCUMENT_CODE_ACTION, text_document=editor.identifier(CHAT), **request
    )
    assert not await asked
    editor.open("sessions-chat:1", "/doctor")
    (found,) = await editor.diagnostics("sessions-chat:1", "unknown-command")
    assert found.message == "`/doctor` runs only in Claude Code, so Chat sends it as typed."


async def test_the_nearest_name_is_the_users_before_a_built_in(box, editor):
    box.write({".claude/commands/compactly.md": "Be brief"})
    await editor.start(options=CLAUDE)
    editor.open("a.chat.md", "/compactt")
    (found,) = await editor.diagnostics("a.chat.md", "unknown-command")
    assert found.message.endswith("Did you mean `/compactly`?")


async def test_a_message_is_expanded_whole_and_its_shell_is_named(box, editor):
    box.write(FILES)
    await editor.start(options=CLAUDE)

    async def expand(text, line=0, **request):
        editor.open(CHAT, text)
        place = {"uri": CHAT, "position": {"line": line, "character": 2}}
        result = await editor.run("slash.expand", place | request)
        return result["outcome"], result["text"], result["unrun"]

    two_lines = "Context first.\n/deploy prod"
    assert await expand(two_lines, 1) == ("passthrough", two_lines, [])
    assert await expand(two_lines, 1, inPlace=True) == ("expanded", "Ship prod !`make`", ["make"])
    assert await expand("/clear") == ("passthrough", "/clear", [])


async def test_chat_belongs_to_the_folder_that_the_editor_names(box, editor):
    box.write({"a/.xcsh/commands/x.md": "A", "b/.xcsh/commands/x.md": "B"})
    box.write({"b/.xcsh/commands/only.md": "B"})
    await editor.start(folders=("a", "b"))
    editor.open(CHAT, "/only x")
    await editor.diagnostics(CHAT, "unknown-command")
    await editor.run("slash.setFolder", {"folder": editor.uri("b")})
    await editor.diagnostics(CHAT)
    await editor.run("slash.setFolder", {"folder": editor.uri("a"), "uri": "untitled:1"})
    assert [await editor.text_of("/x", uri=uri) for uri in (CHAT, "untitled:1")] == ["B", "A"]


async def test_a_script_that_is_not_trusted_is_not_sent_as_text(box, editor):
    box.write({".xcsh/commands/go/index.js": script("return 'x';")})
    await editor.start()
    editor.open(CHAT, "/go on")
    assert (await editor.run("slash.expand", {"uri": CHAT}))["outcome"] == "not-run"
