import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import CHAT

CLAUDE, GEMINI = ".claude/commands/go.md", ".gemini/commands/go.toml"


async def test_an_ambiguous_message_is_an_error_until_a_host_is_chosen(box, editor):
    box.write({CLAUDE: "Claude", GEMINI: "prompt = 'Gemini'"})
    await editor.start()
    result = await editor.run("slash.expand", {"text": "/go"})
    assert result["error"]["code"] == "ambiguous-host"
    assert [host["name"] for host in result["hosts"]] == ["claude", "gemini"]
    assert await editor.text_of("/go", host="gemini") == "Gemini"
    with pytest.raises(JsonRpcException, match="does not apply"):
        await editor.text_of("/go", host="pi")
    place = editor.open("a.chat.md", "/go")
    actions = await editor.ask(
        types.TEXT_DOCUMENT_CODE_ACTION,
        text_document=place["text_document"],
        range=types.Range(place["position"], place["position"]),
        context=types.CodeActionContext([]),
    )
    assert [action.title for action in actions] == [
        "Expand /go as Claude Code does",
        "Expand /go as Gemini CLI does",
    ]


async def test_chat_expands_a_skill_that_it_reads_too(box, editor):
    box.write({".claude/skills/x/SKILL.md": "---\ndescription: X\n---\nX", ".github/prompts/a": ""})
    await editor.start()
    editor.open(CHAT, "/x")
    assert (await editor.run("slash.expand", {"uri": CHAT}))["command"]["host"] == "claude"


async def test_an_open_prompt_file_changes_no_other_files_host(box, editor):
    box.write({CLAUDE: "Fix $1"})
    await editor.start()
    editor.open(prompt := "/tmp/xcsh-editor-1.md", "/go x y")
    assert (await editor.run("slash.expand", {"uri": editor.uri(prompt)}))["text"] == "Fix x"
    assert await editor.text_of("/go x y") == "Fix y"
    await editor.diagnostics(CLAUDE, "argument-mismatch")


async def test_a_file_in_home_is_judged_by_its_own_agent(box, editor):
    box.write({CLAUDE: "Go", (name := f"~/{GEMINI}"): "prompt = oops"})
    await editor.start()
    editor.open(name)
    await editor.diagnostics(name, "frontmatter-syntax")


async def test_the_hosts_are_given_with_their_reasons(box, editor):
    box.write({CLAUDE: "Go", ".slash-lsp.toml": 'host = "pi"'})
    await editor.start(options={"host": "claude"})
    result = await editor.run("slash.hosts")
    assert result["isOverridden"]
    assert [host["reason"] for host in result["hosts"]] == [
        "from the editor's settings, in place of pi in .slash-lsp.toml"
    ]
