from lsprotocol import types

from tests.server.editor import CHAT

MANIFEST, A, B = "kit/.claude-plugin/plugin.json", "kit/commands/a.md", "kit/commands/b.md"
KIT = {MANIFEST: '{"name": "kit"}', A: "Then run `/kit:b`.", B: "In ${CLAUDE_PLUGIN_ROOT}"}


async def test_a_plugins_files_have_every_feature(box, editor):
    box.write(KIT | {"kit/README.md": "Try `/kit:b`."})
    await editor.start()
    place = editor.open(A, "Then run `/kit:‸b`.")
    hover = await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)
    assert f"In {box.path('kit')}" in hover.contents.value
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)
    assert [item.label for item in found.items] == ["/kit:a", "/kit:b"]
    (target,) = await editor.ask(types.TEXT_DOCUMENT_DEFINITION, **place)
    assert target.uri == editor.uri(B)
    rename = await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="c", **place)
    *edits, move = rename.document_changes
    assert {edit.text_document.uri for edit in edits} == {
        editor.uri(A),
        editor.uri("kit/README.md"),
    }
    assert move.new_uri == editor.uri("kit/commands/c.md")
    assert await editor.ask(types.TEXT_DOCUMENT_HOVER, **editor.open("kit/README.md", "`/kit:‸b`"))
    assert await editor.text_of("/kit:b") == "/kit:b"


async def test_a_manifest_is_checked_as_it_is_typed_and_its_files_are_watched(box, editor):
    box.write(KIT)
    await editor.start()
    editor.open(MANIFEST, language="json")
    editor.change(MANIFEST, '{"name": "kit", "skills": "skills"}')
    await editor.diagnostics(MANIFEST, "plugin-manifest")
    editor.change(MANIFEST, KIT[MANIFEST])
    box.path(B).unlink()
    await editor.diagnostics(A, "dead-reference")


async def test_nothing_waits_for_the_walk(box, editor):
    box.write(KIT | {".xcsh/commands/own.md": "Own", "skills/s/SKILL.md": "[x](gone.md)"})
    await editor.start(backend="gated_walk")
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **editor.open(CHAT, "/ow"))
    assert found.items[0].label == "/own"
    editor.open(A, "Run `/kit:gone`.")
    await editor.diagnostics(A, "dead-reference")
    box.path("/gate").touch()
    await editor.diagnostics("skills/s/SKILL.md", "broken-link")
