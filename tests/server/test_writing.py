"""Support while typing, in every file that defines a command and in any client."""

import asyncio

import pytest
from lsprotocol import types

from tests.server.editor import CHAT, eventually, span

A = ".claude/commands/a.md"
CLAUDE = {"host": "claude"}


async def complete(editor, name, text, language="markdown"):
    place = editor.open(name, text, language)
    return await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)


async def lens_titles(editor, name):
    found = await editor.ask(types.TEXT_DOCUMENT_CODE_LENS, text_document=editor.identifier(name))
    return [(lens.range.start.line, lens.command.title) for lens in found]


async def test_opencode_json_has_errors_at_the_value_a_valid_fix_and_lenses(box, editor):
    text = '{"command": {\n"a": {"template": "A"},\n"b": {"template": "B", "agent": "biuld"}}}'
    box.write({"opencode.json": "{}"})
    await editor.start(options={"host": "opencode"})
    editor.open("opencode.json", language="json")
    editor.change("opencode.json", text)
    (found,) = await editor.diagnostics("opencode.json", "frontmatter-value")
    assert found.range == span(2, 32, 2, 39)
    assert sorted(await lens_titles(editor, "opencode.json")) == [
        (1, "/a: active"),
        (2, "/b: cannot run"),
    ]
    (fix,) = await editor.ask(
        types.TEXT_DOCUMENT_CODE_ACTION,
        text_document=editor.identifier("opencode.json"),
        range=found.range,
        context=types.CodeActionContext([]),
    )
    (edit,) = fix.edit.changes[editor.uri("opencode.json")]
    assert edit == types.TextEdit(span(2, 33, 2, 38), "build")
    editor.change("opencode.json", text.replace('"agent": "biuld"', '"subtask": 12'))
    await eventually(
        lambda: (
            editor.client.diagnostics[editor.uri("opencode.json")][0].range == span(2, 34, 2, 36)
        )
    )
    assert {title[4:] for _, title in await lens_titles(editor, "opencode.json")} == {"cannot run"}


async def test_a_manifest_has_a_lens(box, editor):
    name = "kit/.claude-plugin/plugin.json"
    box.write({name: '{"name": "kit"}', "kit/commands/a.md": "A"})
    await editor.start()
    editor.open(name, language="json")
    assert await lens_titles(editor, name) == [(0, "Claude Code loads 1 of 1 commands and skills")]
    editor.change(name, '{"name": "kit", "skills": "s"}')
    assert await lens_titles(editor, name) == [(0, "Claude Code refuses this")]


async def test_a_match_inside_a_name_survives_a_filter_that_wants_a_prefix(box, editor):
    box.write({".claude/commands/dev/code-review.md": "R"})
    await editor.start(options=CLAUDE)
    assert (await complete(editor, CHAT, "/")).is_incomplete
    (item,) = (await complete(editor, CHAT, "/code-rev")).items
    assert (item.text_edit.new_text, item.filter_text[:9]) == ("/dev:code-review ", "/code-rev")


async def test_values_and_alternatives_complete(box, editor):
    box.write(
        {
            A: "A",
            ".claude/agents/t.md": "---\nname: tester\ndescription: T\n---\nT",
            ".claude/skills/s/SKILL.md": "S",
        }
    )
    box.write(
        {".claude/commands/b.md": "---\nargument-hint: <id> [add|remove]\nmodel: mine\n---\n"}
    )
    await editor.start(options=CLAUDE)

    async def labels(*arguments):
        return {item.label for item in (await complete(editor, *arguments)).items}

    assert await labels(A, "---\nmodel: ‸\n---\n") >= {"inherit", "opus", "mine"}
    assert await labels(A, "---\nagent: t‸\n---\n") >= {"Explore", "tester"}
    for tools in ("Read, B‸", "[Read, B‸]", "\n  - B‸"):
        assert "Bash" in await labels(A, f"---\nallowed-tools: {tools}\n---\n")
    assert not await labels(A, "---\nallowed-tools: Bash(git ‸)\n---\n")
    assert await labels(CHAT, "/b 1 ‸") == {"add", "remove"}
    assert not await labels(CHAT, "/b ‸")
    skill = (".claude/skills/s/SKILL.md", "---\n‸\n---\n")
    assert await labels(*skill) - await labels(*skill, "skill") >= {"name: ", "description: "}
    assert "model: " in await labels(*skill, "skill")


async def test_the_current_argument_is_marked_inside_the_signature(box, editor):
    box.write({A: "---\nargument-hint: <a> <a>\n---\n$0 $1"})
    await editor.start(options=CLAUDE)
    found = await editor.ask(types.TEXT_DOCUMENT_SIGNATURE_HELP, **editor.open(CHAT, "/a x ‸"))
    (signature,) = found.signatures
    assert tuple(signature.parameters[signature.active_parameter].label) == (7, 10)
    place = editor.open("b.chat.md", "/a x y ‸")
    (signature,) = (await editor.ask(types.TEXT_DOCUMENT_SIGNATURE_HELP, **place)).signatures
    assert (signature.label, list(signature.parameters)) == ("/a <a> <a>", [])


async def test_a_listing_has_details_for_a_tree(box, editor):
    box.write({"opencode.json": '{"command": {\n"git/b": {"template": "B", "model": "x"}}}'})
    await editor.start(options={"host": "opencode"})
    command = (await editor.run("slash.list", {"details": True}))["commands"][0]
    assert (command["namespace"], command["line"], command["package"]) == (["git"], 1, None)
    assert "is no model" in command["failure"]


def plain_client(capabilities):
    document = capabilities.text_document
    document.hover.content_format = [types.MarkupKind.PlainText]
    document.code_action.code_action_literal_support = None


@pytest.mark.parametrize("can_apply", [True, False])
async def test_a_client_without_markdown_literals_or_edits(box, editor, can_apply):
    def adjust(capabilities):
        plain_client(capabilities)
        capabilities.workspace.apply_edit = can_apply

    box.write({A: "---\ndescription: a *b*\n---\nSay `**c**`"})
    await editor.start(options=CLAUDE, adjust=adjust)
    place = editor.open("a.chat.md", "/‸a")
    contents = (await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)).contents
    assert contents.kind == "plaintext"
    assert contents.value.startswith("/a\n\na *b*") and contents.value.endswith(":\n\nSay `**c**`")
    commands = await editor.ask(
        types.TEXT_DOCUMENT_CODE_ACTION,
        text_document=place["text_document"],
        range=span(0, 1, 0, 1),
        context=types.CodeActionContext([]),
    )
    for command in commands:
        await editor.run(command.command, *command.arguments)
    await editor.run("slash.expandInPlace", {"uri": editor.uri("a.chat.md")})
    texts = [edit.changes[editor.uri("a.chat.md")][0].new_text for edit in editor.edits]
    assert texts == ["Say `**c**`"] * 2 * can_apply


async def test_files_complete_and_follow_the_disk(box, editor):
    box.write({"src/deep/auth.py": "", "src/deep/author.py": ""})
    await editor.start(options=CLAUDE)
    place = editor.open("a.chat.md", "See @auth")

    async def comes_to_offer(*paths):
        async with asyncio.timeout(60):
            while True:
                found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)
                if tuple(item.text_edit.new_text for item in found.items) == paths:
                    return found
                await asyncio.sleep(0.1)

    assert (await comes_to_offer("@src/deep/auth.py", "@src/deep/author.py")).is_incomplete
    box.write({"lib/oauth.py": "", ".gitignore": "author.py"})
    await comes_to_offer("@src/deep/auth.py", "@lib/oauth.py")
