"""With the host `copilot`, the commands in VS Code's Chat input are Chat's own."""

from tests.server.editor import CHAT
from tests.server.test_vscode_chat import labels

COPILOT = {"host": "copilot"}
FILES = {
    ".github/prompts/triage.prompt.md": "Triage",
    ".github/prompts/other.prompt.md": "---\nname: git:pr\n---\nOpen it",
    ".github/skills/pdf/SKILL.md": "Read PDFs",
}


async def test_chat_is_offered_nothing_and_its_message_is_left_alone(box, editor):
    box.write(FILES)
    await editor.start(options=COPILOT)
    assert await labels(editor, CHAT, "/") == []
    assert {"/triage", "/git:pr", "/pdf"} <= set(await labels(editor, "a.chat.md", "/"))
    editor.change(CHAT, "/triage 12")
    result = await editor.run("slash.expand", {"uri": CHAT})
    assert (result["outcome"], result["text"]) == ("passthrough", "/triage 12")


async def test_chat_reports_only_names_that_it_does_not_know(box, editor):
    box.write(FILES)
    await editor.start(options=COPILOT)
    editor.open(CHAT, "")
    for text in ("/triage 12", "/git:pr x", "/git pr x", "/pdf x", "/tri", "/plan x", "/help me"):
        editor.change(CHAT, "/zzz")
        await editor.diagnostics(CHAT, "unknown-command")
        editor.change(CHAT, text)
        await editor.diagnostics(CHAT)
