from lsprotocol import types

from tests.cli.test_context import LONG, SMALL, skill, skills

FIRST, LAST = (f".claude/skills/job00{n}/SKILL.md" for n in (0, 2))


async def lens_of(editor, name):
    found = await editor.ask(types.TEXT_DOCUMENT_CODE_LENS, text_document=editor.identifier(name))
    return found[-1].command


async def test_the_lens_and_hover_follow_typing(box, editor):
    box.write(skills(".claude/skills", 1))
    await editor.start()
    place = editor.open(FIRST, skill("job000", "Dig‸s"))
    listed = await editor.run("slash.context", {"uri": editor.uri(FIRST)})
    size = listed["entries"][0]["size"]
    assert "- job000: Digs" in listed["text"]
    assert "- job000: Digs" in listed["report"]
    lens = await lens_of(editor, FIRST)
    assert lens.title == f"In the model's listing: full, {size} characters"
    editor.change(FIRST, skill("job000", "Digs deep"))
    assert f"full, {size + 5} characters" in (await lens_of(editor, FIRST)).title
    hover = await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)
    assert f"full, {size + 5} characters" in hover.contents.value
    await editor.run(lens.command, *lens.arguments)
    assert "Everything fits." in editor.client.messages[-1].message


async def test_the_finding_moves_with_edits_to_other_files(box, editor):
    box.write(skills(".claude/skills", 3) | {".slash-lsp.toml": f'model = "{SMALL}"'})
    box.write({FIRST: skill("job000", LONG * 2)})
    await editor.start()
    assert (await editor.run("slash.context"))["model"] == SMALL
    editor.open(LAST)
    editor.change(LAST, skill("job002", LONG * 4))
    await editor.diagnostics(LAST, "listing-budget")
    editor.change(LAST, skill("job002", LONG * 2))
    await editor.diagnostics(FIRST, "listing-budget")
    await editor.diagnostics(LAST)
    editor.change(LAST, skill("job002", "Digs"))
    await editor.diagnostics(FIRST)


async def test_the_finding_follows_the_agents_settings_and_deleted_skills(box, editor):
    box.write(skills(".claude/skills", 9))
    await editor.start()
    box.write({".claude/settings.json": f'{{"model": "{SMALL}"}}'})
    await editor.run("slash.refresh")
    await editor.diagnostics(FIRST, "listing-budget")
    for number in range(3, 9):
        box.remove(f".claude/skills/job00{number}/SKILL.md")
    await editor.run("slash.refresh")
    await editor.diagnostics(FIRST)
