import json

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import eventually, span

CLAUDE = {"host": "claude"}
USERS, PDF = ".claude/commands/users.md", ".claude/skills/pdf/SKILL.md"


def edited(editor, edit):
    """Return each file's edited lines; a `?` marks an edit that needs confirming."""
    return {
        change.text_document.uri.removeprefix(editor.uri(".") + "/"): [
            f"{e.range.start.line}{'?' * hasattr(e, 'annotation_id')} {e.new_text}"
            for e in change.edits
        ]
        for change in edit.document_changes
        if isinstance(change, types.TextDocumentEdit)
    }


def rename(editor, place, name):
    return editor.ask(types.TEXT_DOCUMENT_RENAME, new_name=name, **place)


def without_annotations(capabilities):
    capabilities.workspace.workspace_edit.change_annotation_support = None


async def test_an_unsaved_definition_is_edited_where_it_now_is_with_its_version(box, editor):
    commands = {"command": {"test": {"template": "T"}, "other": {"template": "O"}}}
    box.write({"opencode.json": (text := json.dumps(commands))})
    await editor.start(options={"host": "opencode"})
    editor.open("opencode.json", language="json")
    editor.change("opencode.json", "\n\n" + text)
    place = editor.open("notes.md", "/te‸st")
    changes = (await rename(editor, place, "check")).document_changes
    assert [(c.text_document.version, c.edits[0].range) for c in changes] == [
        (0, span(0, 1, 0, 5)),
        (1, span(2, 13, 2, 19)),
    ]
    with pytest.raises(JsonRpcException, match="has a key `other` already"):
        await rename(editor, place, "other")


async def test_only_the_projects_own_files_are_edited_whichever_are_open(box, editor):
    foreign = ("vendor/x/a.md", "sub/a.md", "nested/a.md", "build/a.md", "/elsewhere/a.md")
    box.write(dict.fromkeys((*foreign, "own.md"), "`/users`") | {USERS: "U"})
    box.write(
        {"sub/.git": "gitdir: x", "nested/.claude/settings.json": "{}", ".gitignore": "build"}
    )
    box.write({"link.md": {"symlink": "../elsewhere/a.md"}})
    await editor.start(options=CLAUDE)
    place = editor.open(USERS)
    for name in (*foreign, "own.md"):
        assert edited(editor, await rename(editor, place, "people")) == {"own.md": ["0 people"]}
        editor.open(name)


PROSE = {
    USERS: "U",
    "guide.md": "- /users lib\n**/users**\nRun /users first\nSee /users for more\n"
    'a/users [a](/users) <a href="/users"> /users/1 /users.json src/**/users',
    "api.md": "# API\nGET /users\n`/users` lists them\nThe `/users` command",
}


async def test_calls_are_renamed_routes_are_not_and_doubts_need_confirming(box, editor):
    box.write(PROSE)
    await editor.start(options=CLAUDE)
    edit = await rename(editor, editor.open(USERS), "people")
    assert edited(editor, edit) == {
        "api.md": ["2? people", "3 people"],
        "guide.md": ["0 people", "1 people", "2 people", "3? people"],
    }
    assert edit.change_annotations["doubtful"].needs_confirmation


async def test_doubts_are_listed_for_an_editor_that_cannot_confirm(box, editor):
    box.write(PROSE)
    await editor.start(options=CLAUDE, adjust=without_annotations)
    edit = await rename(editor, editor.open(USERS), "people")
    assert edited(editor, edit)["api.md"] == ["3 people"]
    await eventually(lambda: editor.client.messages)
    assert editor.client.messages[-1].message.endswith("old name: api.md:3, guide.md:4.")


async def test_a_name_that_is_taken_or_a_command_from_outside_is_refused(box, editor):
    box.write({"~/.claude/commands/mine.md": "M", PDF: "P", USERS: "U"})
    await editor.start(options=CLAUDE)
    for name in ("users", "mine", "clear"):
        with pytest.raises(JsonRpcException, match=f"`/{name}` is taken by"):
            await rename(editor, editor.open(PDF), name)
    with pytest.raises(JsonRpcException, match="outside the workspace"):
        await rename(editor, editor.open("a.md", "/mi‸ne"), "ours")
    assert await rename(editor, editor.open("~/.claude/commands/mine.md"), "ours")


SKILL = {
    PDF: '---\nname: "pdf"\nallowed-tools: Bash(.claude/skills/pdf/run.sh:*)\n---\n'
    "A pdf: ${CLAUDE_PROJECT_DIR}/.claude/skills/pdf/a.txt",
    "CLAUDE.md": "See .claude/skills/pdf/SKILL.md, not .claude/skills/pdf-2 or docs/pdf/a.\n`/pdf`",
}
FOLLOWED = {PDF: ['1 "paper"', "2 paper", "4 paper"], "CLAUDE.md": ["0 paper", "1 paper"]}


async def test_paths_into_a_skill_follow_its_folder(box, editor):
    box.write(SKILL)
    await editor.start(options=CLAUDE)
    edit = await rename(editor, editor.open(PDF), "paper")
    assert edited(editor, edit) == FOLLOWED
    move = edit.document_changes[-1]
    files = [types.FileRename(move.old_uri, move.new_uri)]
    assert await editor.ask(types.WORKSPACE_WILL_RENAME_FILES, files=files) is None


async def test_a_second_name_is_renamed_by_itself(box, editor):
    box.write({PDF: "---\nname: reader\n---\nP", "a.md": "`/pdf`\n`/reader`"})
    await editor.start(options=CLAUDE)
    place = editor.open(PDF, "---\nname: re‸ader\n---\nP")
    assert (await editor.ask(types.TEXT_DOCUMENT_PREPARE_RENAME, **place)).placeholder == "reader"
    edit = await rename(editor, place, "viewer")
    assert edited(editor, edit) == {PDF: ["1 viewer"], "a.md": ["1 viewer"]}
    assert len(edit.document_changes) == 2


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (".claude/skills/pdf", ".claude/skills/paper", FOLLOWED),
        (".claude/commands/git/pr.md", ".claude/commands/pull.md", {"a.md": ["0 pull"]}),
        (".claude/commands/git", ".claude/commands/vcs", {"a.md": ["0 vcs:pr"]}),
        ("a.md", "b.md", None),
    ],
)
async def test_moving_in_the_explorer_offers_the_same_edits(box, editor, old, new, expected):
    box.write(SKILL | {".claude/commands/git/pr.md": "P", "a.md": "Run /git:pr now"})
    await editor.start(options=CLAUDE)
    files = [types.FileRename(editor.uri(old), editor.uri(new))]
    edit = await editor.ask(types.WORKSPACE_WILL_RENAME_FILES, files=files)
    assert (edit and edited(editor, edit)) == expected


async def test_a_move_onto_a_taken_name_changes_no_call_and_says_so(box, editor):
    box.write({PDF: "P", USERS: "U", "a.md": "Run /pdf"})
    await editor.start(options=CLAUDE)
    files = [types.FileRename(*map(editor.uri, (".claude/skills/pdf", ".claude/skills/users")))]
    assert await editor.ask(types.WORKSPACE_WILL_RENAME_FILES, files=files) is None
    await eventually(lambda: editor.client.messages)
    assert editor.client.messages[-1].message.startswith("`/users` is taken")


async def test_settings_and_scripts_follow_and_another_agents_file_needs_confirming(box, editor):
    hook = '"$CLAUDE_PROJECT_DIR"/.claude/skills/pdf/s.py'
    settings = {"a": hook, "permissions": {"deny": ["Skill(pdf)"]}, "b": "x\n/pdf\ny"}
    script = ".claude/skills/pdf/run.sh"
    box.write({PDF: "P", ".claude/settings.json": json.dumps(settings), "GEMINI.md": "Run /pdf"})
    box.write({script: "python .claude/skills/pdf/s.py", "a.mdx": "`/pdf`\n_/pdf_"})
    await editor.start(options=CLAUDE)
    assert edited(editor, await rename(editor, editor.open(PDF), "doc")) == {
        ".claude/settings.json": ["0 doc", "0 doc", "0? doc"],
        script: ["0 doc"],
        "GEMINI.md": ["0? doc"],
        "a.mdx": ["0 doc", "1? doc"],
    }


async def test_a_command_that_is_also_declared_is_not_half_renamed(box, editor):
    box.write({"opencode.json": '{"command": {"a": {"template": "A"}}}'})
    box.write({".opencode/commands/a.md": "A"})
    await editor.start(options={"host": "opencode"})
    with pytest.raises(JsonRpcException, match="defines it too"):
        await rename(editor, editor.open(".opencode/commands/a.md"), "b")
