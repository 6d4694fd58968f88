import pytest
from lsprotocol import types

A = ".claude/commands/a.md"


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Then run /dep‸loy now.", ".claude/commands/deploy.md"),
        ('Use subagent_type="rev‸iewer".', ".claude/agents/r.md"),
        ("Read [this](../../docs/gu‸ide.md).", "docs/guide.md"),
    ],
)
async def test_definition_and_references_agree(box, editor, text, target):
    box.host = "claude"
    box.write({target: "---\nname: reviewer\ndescription: d\n---\nX", A: text.replace("‸", "")})
    await editor.start()
    place = editor.open(A, text)
    (found,) = await editor.ask(types.TEXT_DOCUMENT_DEFINITION, **place)
    assert found.uri == editor.uri(target)
    context = types.ReferenceContext(include_declaration=True)
    places = await editor.ask(types.TEXT_DOCUMENT_REFERENCES, context=context, **place)
    assert [each.uri for each in places] == [editor.uri(target), editor.uri(A)]


async def test_a_subagent_is_checked_again_when_its_skill_changes(box, editor):
    name = ".claude/agents/b.md"
    box.host = "claude"
    box.write({A: "Go", name: "---\nname: b\ndescription: d\nskills: [a, gone]\n---\nX"})
    await editor.start()
    editor.open(name)
    await editor.diagnostics(name, "dead-reference")
    editor.open(A, "---\ndisable-model-invocation: true\n---\nGo")
    await editor.diagnostics(name, "dead-reference", "dead-reference")
