import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import CHAT, eventually

A = ".claude/commands/a.md"


@pytest.mark.usefixtures("xcsh_user")
async def test_an_agents_prompt_selects_it_unless_a_host_is_set(box, editor):
    box.write({A: "Got $1"})
    await editor.start()
    editor.open("/tmp/claude-prompt-1.md", "/a x y")
    place = {"uri": editor.uri("/tmp/claude-prompt-1.md")}
    assert (await editor.run("slash.expand", place))["text"] == "Got y"
    assert await editor.text_of("/a x y") == "Got x"
    box.write({".slash-lsp.toml": 'host = "xcsh-17"'})
    await editor.run("slash.refresh")
    assert (await editor.run("slash.expand", place))["text"] == "Got x"


@pytest.mark.parametrize(
    ("host", "name", "form", "message"),
    [
        ("claude", "~/.claude/commands/git/pr.md", "{}", "/git:pr"),
        ("opencode", "~/.config/opencode/command/git/pr.md", "{}", "/git/pr"),
        ("gemini", ".gemini/commands/git/pr.toml", "prompt = '{}'", "/git:pr"),
        ("codex", ".agents/skills/git/pr/SKILL.md", "---\ndescription: d\n---\n{}", "$pr"),
    ],
)
@pytest.mark.slow
async def test_watching_follows_the_host(box, editor, host, name, form, message):
    await editor.start(options={"host": host})
    await editor.expands(message, message)
    for word in ("One", "Two"):
        box.write({name: form.format(word)})
        await editor.expands(message, form.format(word) if host == "codex" else word)


async def test_a_missing_file_clears_and_links_when_it_appears(box, editor):
    box.write({A: "Read @docs/x.md"})
    await editor.start(options={"host": "claude"})
    await editor.diagnostics(A, "missing-file")
    await eventually(lambda: editor.list_changes)
    box.write({"docs/x.md": ""})
    await editor.diagnostics(A)
    (link,) = await editor.ask(
        types.TEXT_DOCUMENT_DOCUMENT_LINK, text_document=editor.open(A)["text_document"]
    )
    assert link.target == editor.uri("docs/x.md")


async def test_an_ignored_inclusion_follows_the_ignore_files(box, editor):
    command = ".gemini/commands/a.toml"
    box.write({command: "prompt = '@{docs/x.md}'", "docs/x.md": "", "docs/.gitignore": "x.md"})
    box.write({".git/HEAD": ""})
    await editor.start(options={"host": "gemini"})
    await editor.diagnostics(command, "missing-file")
    await eventually(lambda: editor.list_changes)
    box.write({"docs/.gitignore": "other.md"})
    await editor.diagnostics(command)
    box.write({".geminiignore": "docs"})
    await editor.diagnostics(command, "missing-file")


@pytest.mark.usefixtures("xcsh_user")
async def test_portability_follows_unsaved_edits(box, editor):
    box.write({A: "$ARGUMENTS"})
    await editor.start(options={"alsoCheck": ["claude"]})
    editor.open(A)
    await editor.expands("/a x", "x")
    editor.change(A, "$1")
    await editor.diagnostics(A, "portability")


async def test_a_mistyped_host_is_reported_and_the_host_inferred(box, editor):
    box.write({A: "A", ".slash-lsp.toml": 'host = "claud"'})
    await editor.start()
    await editor.diagnostics(".slash-lsp.toml", "settings")
    assert (await editor.run("slash.list"))["host"] == "claude"


async def test_expanding_a_mention_in_place_keeps_the_rest_of_the_message(box, editor):
    skill = "---\ndescription: d\n---\nSteps"
    box.write({f".agents/skills/{name}/SKILL.md": skill for name in ("pr", "qa")})
    await editor.start(options={"host": "codex"})
    editor.open(CHAT, "Pay $cash, then use $pr to open it")
    result = await editor.run("slash.expand", {"uri": CHAT})
    assert result["text"] == skill
    assert [result["range"][end]["character"] for end in ("start", "end")] == [20, 23]
    editor.change(CHAT, "Use $pr and $qa")
    assert "range" not in await editor.run("slash.expand", {"uri": CHAT})
    await editor.run("slash.expandInPlace", {"uri": CHAT})
    assert editor.edits == []
    assert "Put the cursor on the one" in editor.client.messages[-1].message


async def test_rename_is_refused_on_a_name_that_it_would_not_change(box, editor):
    box.write({".claude/skills/dep/SKILL.md": "---\nname: deploy\n---\nSteps"})
    await editor.start(options={"host": "claude"})
    place = editor.open(CHAT, "/dep‸loy")
    with pytest.raises(JsonRpcException, match="`deploy` is a second name of `dep`"):
        await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="ship", **place)


async def test_completion_follows_an_edit_that_hides_a_command(box, editor):
    box.write({".claude/commands/zap.md": "Zap"})
    await editor.start(options={"host": "claude"})
    editor.open(".claude/commands/zap.md")
    place = editor.open(CHAT, "/zap")
    for text, is_offered in [
        ("Zap", True),
        ("---\nuser-invocable: false\n---\n", False),
        ("Z", True),
    ]:
        editor.change(".claude/commands/zap.md", text)
        found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)
        assert any("zap" in item.label for item in found.items) == is_offered
