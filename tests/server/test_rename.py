import json
import re
from urllib.parse import unquote

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.server.editor import eventually, span

CLAUDE = {"host": "claude"}
USERS, PDF = ".claude/commands/users.md", ".claude/skills/pdf/SKILL.md"


def edited(editor, edit):
    """Return each file's edited lines; a `?` marks an edit that needs confirming."""
    return {
        unquote(change.text_document.uri.removeprefix(editor.uri(".") + "/")): [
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
    # Once discarded, the rename is forgotten. Once applied, its move has nothing left to change.
    announced = await editor.ask(types.WORKSPACE_WILL_RENAME_FILES, files=files)
    assert edited(editor, announced) == FOLLOWED
    editor.change(PDF, SKILL[PDF].replace("/pdf/", "/paper/").replace('"pdf"', '"paper"'))
    editor.open("CLAUDE.md", "See .claude/skills/paper/SKILL.md\n`/paper`\nSee /pdf for more")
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


def applied(editor, edit, files):
    """Return the files with the certain edits made."""
    texts = {editor.uri(name): text.split("\n") for name, text in files.items()}
    for change in edit.document_changes:
        for each in reversed(getattr(change, "edits", [])):
            lines, start, end = texts[change.text_document.uri], each.range.start, each.range.end
            if not hasattr(each, "annotation_id"):
                line = lines[start.line]
                lines[start.line] = line[: start.character] + each.new_text + line[end.character :]
    return {name: "\n".join(texts[editor.uri(name)]) for name in files}


def forms(files):
    """Return the files before and after: `«a|b»` is `a`, and then `b`."""
    return [{n: re.sub(r"«(.*?)\|(.*?)»", side, t) for n, t in files.items()} for side in SIDES]


SIDES, INSIDE = (r"\1", r"\2"), ".claude/skills/pdf/"
MOVED = {
    "a bundled file": (
        {f"{INSIDE}api.md": f"{INSIDE}more/rest.md"},
        {
            PDF: "[a](«api|more/rest».md#top) `${CLAUDE_SKILL_DIR}/«api|more/rest».md` x/api.md",
            f"{INSIDE}api.md": "[back](«|../»SKILL.md) [gone](gone.md) [web](https://a.example/b)",
        },
    ),
    "a script with a space": (
        {f"{INSIDE}a b.sh": f"{INSIDE}c d.sh"},
        {PDF: "[a](./«a%20b|c%20d».sh)", f"{INSIDE}a b.sh": "true"},
    ),
    "a hook's script": (
        {"tools/lint.sh": "tools/check.sh"},
        {
            ".claude/settings.json": '{"a": "$CLAUDE_PROJECT_DIR/tools/«lint|check».sh"}',
            "tools/lint.sh": "true",
            "README.md": "tools/lint.sh",
        },
    ),
    "files together": (
        {f".claude/commands/{n}.md": f".claude/commands/git/{n}.md" for n in "ab"},
        {
            ".claude/commands/a.md": "[b](b.md) [c](«|../»c.md) Run /«|git:»b",
            ".claude/commands/b.md": "[a](a.md) [r](«|../»../../README.md) README.md",
            ".claude/commands/c.md": "[a](«|git/»a.md) Run /«|git:»a",
            "README.md": "R",
        },
    ),
}


@pytest.mark.parametrize(("moves", "files"), MOVED.values(), ids=MOVED)
async def test_paths_to_and_from_what_moves_stay_true(box, editor, moves, files):
    before, after = forms(files)
    box.write(before)
    await editor.start(options=CLAUDE)
    moved = [types.FileRename(*map(editor.uri, move)) for move in moves.items()]
    edit = await editor.ask(types.WORKSPACE_WILL_RENAME_FILES, files=moved)
    assert applied(editor, edit, before) == after


CRITIC = ".claude/agents/critic.md"
DELEGATING = {
    CRITIC: "---\nname: «critic|judge»\ndescription: d\n---\nA critic",
    PDF: "---\ncontext: fork\nagent: «critic|judge»\n---\nsubagent_type: «critic|judge»",
    ".claude/settings.json": '{"agent": "«critic|judge»", '
    '"permissions": {"deny": ["Agent(«critic|judge»)", "Task(«critic|judge»)"]}}',
}


async def test_a_subagent_is_renamed_with_its_file_its_callers_and_its_rules(box, editor):
    before, after = forms(DELEGATING)
    box.write(before)
    await editor.start(options=CLAUDE)
    edit = await rename(editor, editor.open(CRITIC), "judge")
    assert applied(editor, edit, before) == after
    assert edit.document_changes[-1].new_uri == editor.uri(".claude/agents/judge.md")
    with pytest.raises(JsonRpcException, match="is taken by"):
        await rename(editor, editor.open(CRITIC), "Explore")


async def test_a_subagent_that_a_rule_in_home_denies_keeps_its_name(box, editor):
    rule = '{"permissions": {"deny": ["Agent(critic)"]}}'
    box.write(forms(DELEGATING)[0] | {"~/.claude/settings.json": rule})
    await editor.start(options=CLAUDE)
    with pytest.raises(JsonRpcException, match="names `critic`, but not `judge`"):
        await rename(editor, editor.open(CRITIC), "judge")


async def test_a_redirect_is_doubtful(box, editor):
    box.write({USERS: "U", "a.md": "You are redirected to `/users`.\nRun `/users`"})
    await editor.start(options=CLAUDE)
    edit = await rename(editor, editor.open(USERS), "people")
    assert edited(editor, edit) == {"a.md": ["0? people", "1 people"]}


SETTINGS, SCRIPT = ".claude/settings.json", ".claude/skills/pdf/[a] {b}.sh"
UNATTACHED = {
    PDF: "P",
    "a.md": "`/pdf`",
    SETTINGS: '{"permissions": {"allow": [\n"Bash(git status:*)",\n"Skill(pdf)"]}}',
    SCRIPT: "cat .claude/skills/pdf/a.txt",
}
AS_SAVED = {SETTINGS: ["2 doc"], SCRIPT: ["0 doc"], "a.md": ["0 doc"]}


def move(editor):
    files = [types.FileRename(*map(editor.uri, (".claude/skills/pdf", ".claude/skills/doc")))]
    return editor.ask(types.WORKSPACE_WILL_RENAME_FILES, files=files)


def without_registration(capabilities):
    capabilities.text_document.synchronization.dynamic_registration = False


@pytest.mark.parametrize("is_move", [False, True])
async def test_unattached_files_are_edited_as_the_editor_holds_them(box, editor, is_move):
    other = ".claude/skills/pdf/other.sh"
    box.write(UNATTACHED | {other: "true"})
    await editor.start(options=CLAUDE)
    editor.unattached = {name: "\n" + UNATTACHED[name] for name in (SETTINGS, SCRIPT, "a.md")}
    editor.unattached[other] = UNATTACHED[SCRIPT]
    place = editor.open(PDF)
    edit = await (move(editor) if is_move else rename(editor, place, "doc"))
    lines = {SETTINGS: ["3 doc"], SCRIPT: ["1 doc"], "a.md": ["1 doc"], other: ["0 doc"]}
    assert edited(editor, edit) == lines
    assert {change.text_document.version for change in edit.document_changes[:4]} == {0}
    await eventually(lambda: not editor.closing)
    editor.unattached = {}
    assert edited(editor, await rename(editor, place, "doc")) == AS_SAVED
    assert not any(editor.client.diagnostics.get(editor.uri(name)) for name in lines)


async def test_an_editor_that_says_nothing_of_its_buffers_confirms_those_edits(box, editor):
    box.write(UNATTACHED)
    await editor.start(options=CLAUDE, adjust=without_registration)
    edit = await rename(editor, editor.open(PDF), "doc")
    assert edited(editor, edit) == {SETTINGS: ["2? doc"], SCRIPT: ["0? doc"], "a.md": ["0 doc"]}
    assert edit.change_annotations["unseen"].needs_confirmation


async def test_a_plain_client_gets_the_edits_to_saved_files(box, editor):
    box.write(UNATTACHED)
    await editor.start(
        options=CLAUDE, adjust=lambda c: (without_registration(c), without_annotations(c))
    )
    assert edited(editor, await rename(editor, editor.open(PDF), "doc")) == AS_SAVED


async def test_an_editor_that_edits_blindly_gets_no_edit_to_an_unattached_file(box, editor):
    box.write(UNATTACHED)
    await editor.start(options=CLAUDE, client_name="helix")
    place = editor.open(PDF)
    with pytest.raises(JsonRpcException, match=r"Cannot see unsaved text in \.claude.settings"):
        await rename(editor, place, "doc")
    assert edited(editor, await move(editor)) == {"a.md": ["0 doc"]}
    assert editor.client.messages[-1].message.endswith(".sh, so the old name stays there.")
    for name in (SETTINGS, SCRIPT):
        editor.open(name)
    assert edited(editor, await rename(editor, place, "doc")) == AS_SAVED


async def test_a_plugin_that_checks_buffers_is_trusted_with_a_rename_but_not_a_move(box, editor):
    def checks(capabilities):
        capabilities.experimental = {"slashChecksBuffers": True}

    box.write(UNATTACHED)
    await editor.start(options=CLAUDE, client_name="Neovim", adjust=checks)
    assert edited(editor, await move(editor)) == {"a.md": ["0 doc"]}
    assert edited(editor, await rename(editor, editor.open(PDF), "doc")) == AS_SAVED
