import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from tests.sandbox import REGISTRY
from tests.server.editor import CHAT, eventually, span

A, LOSER = ".xcsh/commands/zap.md", ".claude/commands/zap.md"
ZAP = "---\ndescription: Zap it\nargument-hint: <what>\n---\nZap $1"


@pytest.mark.parametrize("name", ["visual-studio-code", "neovim"])
async def test_completion_and_its_documentation(box, editor, name):
    box.write({A: ZAP, LOSER: "Lost"})
    await editor.start(name=name)
    (item,) = (await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **editor.open(CHAT, "/za‸"))).items
    assert item.text_edit == types.TextEdit(span(0, 0, 0, 3), "/zap ")
    assert item.detail == "Zap it · <what> · via OMP Project, shadows Claude Code Project"
    resolved = await editor.client.completion_item_resolve_async(item)
    assert LOSER in resolved.documentation.value


async def test_hover(box, editor):
    box.write({A: ZAP})
    await editor.start()
    found = await editor.ask(
        types.TEXT_DOCUMENT_HOVER, **editor.open("untitled:Untitled-1", "/z‸ap bugs")
    )
    assert found.range == span(0, 0, 0, 4)
    assert "Zap bugs" in found.contents.value


async def test_unopened_files_and_registries_get_diagnostics(box, editor):
    box.write(
        {
            A: "{{#if}",
            LOSER: "---\na: b: c\n---\n",
            REGISTRY: "{",
            ".xcsh/commands/big.md": "x" * 2**22,
        }
    )
    await editor.start()
    await editor.diagnostics(A, "shadows", "template-syntax")
    shadowed, _ = await editor.diagnostics(LOSER, "shadowed", "frontmatter-syntax")
    assert shadowed.related_information[0].location.uri == editor.uri(A)
    await editor.diagnostics(REGISTRY, "plugin-registry")
    await editor.diagnostics(".xcsh/commands/big.md", "limit")


async def test_a_chat_buffer_hears_of_shadowing(box, editor):
    box.write({A: ZAP, LOSER: "Lost"})
    await editor.start()
    editor.open("note.chat.md", "/zap x")
    assert (await editor.diagnostics("note.chat.md", "shadows"))[0].range == span(0, 0, 0, 4)
    box.remove(LOSER)
    await editor.diagnostics("note.chat.md")


async def test_unsaved_edits_count_at_once_and_end_on_close(box, editor):
    box.write({A: "Saved"})
    await editor.start()
    editor.open(A)
    editor.change(A, "Unsaved")
    assert await editor.text_of("/zap") == "Unsaved"
    editor.change(A, "{{")
    await editor.diagnostics(A, "template-syntax")
    editor.close(A)
    assert await editor.text_of("/zap") == "Saved"
    await editor.diagnostics(A)


async def test_an_unsaved_name_or_new_file_changes_who_wins(box, editor):
    box.write({".codex/commands/b.md": "B", "~/.codex/commands/a.md": "A"})
    await editor.start()
    editor.open("~/.codex/commands/a.md")
    editor.change("~/.codex/commands/a.md", "---\nname: b\n---\nRenamed")
    assert await editor.text_of("/b") == "Renamed"
    await editor.diagnostics(".codex/commands/b.md", "shadowed")
    editor.open(".xcsh/commands/b.md", "Never saved")
    assert await editor.text_of("/b") == "Never saved"


async def test_closing_a_broken_file_keeps_its_diagnostics(box, editor):
    box.write({A: "{{"})
    await editor.start()
    editor.open(A, "Fixed")
    await editor.expands("/zap", "Fixed")
    editor.close(A)
    await editor.diagnostics(A, "template-syntax")


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 10), ("utf-16", 5), ("utf-32", 4)])
async def test_positions_in_each_encoding(box, editor, encoding, column):
    box.write({A: "a\x0cb\n😀\u2028é {{.x}}"})
    await editor.start(encoding=encoding)
    editor.open(A)
    (found,) = await editor.diagnostics(A, "template-syntax")
    assert found.range == span(1, column, 1, column + 6)
    editor.change(A, "done", 1, column, 1, column + 6)
    assert await editor.text_of("/zap") == "a\x0cb\n😀\u2028é done"


async def test_expand_at_a_position(box, editor):
    box.write({A: ZAP})
    await editor.start()
    editor.open("notes.md", "Try `/zap this` now")
    place = {"uri": editor.uri("notes.md"), "position": {"line": 0, "character": 11}}
    result = await editor.run("slash.expand", place)
    assert (result["text"], result["range"]["end"]["character"]) == ("Zap this", 14)
    place["position"]["character"] = 0
    assert (await editor.run("slash.expand", place))["error"]["code"] == "no-invocation"


async def test_list_and_refresh(box, editor):
    box.write({A: ZAP, LOSER: "Lost"})
    await editor.start()

    async def statuses(*command):
        return [
            row["status"]
            for row in (await editor.run(*command))["commands"]
            if row["kind"] == "file"
        ]

    assert await statuses("slash.list") == ["active"]
    assert await statuses("slash.list", {"all": True}) == ["active", "shadowed"]
    box.write({".xcsh/commands/new-one.md": "N"})
    assert await statuses("slash.refresh") == ["active", "active"]
    for arguments in ([], [{"text": 1}], ["/zap"], [{}, {}], [{"text": "", "method": "x"}]):
        with pytest.raises(JsonRpcInvalidParams):
            await editor.run("slash.expand", *arguments)


async def test_several_folders_each_have_their_commands(box, editor):
    box.write({A: "One", "/two/" + A: "Two", "/three/" + A: "{{"})
    await editor.start(folders=(".", "/two"))
    assert await editor.text_of("/zap") == "One"
    assert await editor.text_of("/zap", uri=editor.uri("/two/x.md")) == "Two"
    for added, removed, codes in ((["/three"], [], ["template-syntax"]), ([], ["/three"], [])):
        event = types.WorkspaceFoldersChangeEvent(
            *([editor.folder(n) for n in ns] for ns in (added, removed))
        )
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(event)
        )
        await editor.diagnostics("/three/" + A, *codes)


async def test_with_no_folder_the_working_directory_is_the_project(box, editor):
    box.write({A: "Here", "/elsewhere/" + A: "{{"})
    await editor.start(folders=())
    assert await editor.text_of("/zap", uri=editor.uri("/tmp/xcsh-editor-1.xcsh.md")) == "Here"
    editor.open("/elsewhere/" + A)
    await editor.diagnostics("/elsewhere/" + A, "template-syntax")


async def test_settings_from_each_source(box, editor):
    box.write(
        {A: "A", LOSER: "B", ".slash-lsp.toml": 'host = "xcsh-17"\nchatPatterns = ["drafts/*"]'}
    )
    await editor.start(options={"severity": {"shadowed": "error"}, "alsoCheck": 7})
    assert (await editor.run("slash.list"))["host"] == "xcsh-17"
    assert (await editor.diagnostics(LOSER, "shadowed"))[
        0
    ].severity == types.DiagnosticSeverity.Error
    assert "`alsoCheck` is ignored" in editor.client.messages[0].message
    editor.open("drafts/x.txt", "/zap")
    await editor.diagnostics("drafts/x.txt", "shadows")
    editor.client.set_configuration(
        {"host": "xcsh", "severity": {"shadowed": "off"}}, section="slash"
    )
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    await editor.diagnostics(LOSER)
    assert (await editor.run("slash.list"))["host"] == "xcsh"


async def test_a_long_scan_reports_progress_and_blocks_no_request(box, editor):
    gate = box.path("/gate")
    box.write({A: ZAP})
    await editor.start(backend="gated_scans")
    early = await editor.client.text_document_completion_async(
        types.CompletionParams(**editor.open(CHAT, "/"))
    )
    assert (early.is_incomplete, list(early.items)) == (True, [])
    await eventually(lambda: any(editor.client.progress_reports.values()))
    gate.touch()
    (reports,) = editor.client.progress_reports.values()
    await eventually(lambda: [report.kind for report in reports] == ["begin", "end"])
    assert await editor.text_of("/zap x") == "Zap x"


@pytest.mark.usefixtures("xcsh_user")
async def test_folders_share_a_registrys_diagnostics(box, editor):
    box.write({REGISTRY: "{", "/two/" + A: "{{"})
    await editor.start(folders=(".", "/two"))
    await editor.diagnostics("/two/" + A, "template-syntax")
    await editor.diagnostics(REGISTRY, "plugin-registry")
    event = types.WorkspaceFoldersChangeEvent([], [editor.folder("/two")])
    editor.client.workspace_did_change_workspace_folders(
        types.DidChangeWorkspaceFoldersParams(event)
    )
    await editor.diagnostics("/two/" + A)
    await editor.run("slash.list")
    await editor.diagnostics(REGISTRY, "plugin-registry")


async def test_a_request_outside_the_folders_survives_a_close(box, editor):
    box.write({"/outside/" + A: "Outside"})
    await editor.start()
    await editor.run("slash.list")
    editor.open("n.md", "")
    request = asyncio.ensure_future(editor.text_of("/zap", uri=editor.uri("/outside/" + A)))
    await asyncio.sleep(0)
    editor.close("n.md")
    assert await request == "Outside"


async def test_the_target_of_a_link_is_judged_by_the_folder_that_links_to_it(box, editor):
    box.write({"/shared/x.md": "{{", "/two/" + A: {"symlink": box.path("/shared/x.md")}})
    await editor.start(folders=(".", "/two"))
    await editor.diagnostics("/two/" + A, "template-syntax")
    editor.open("/shared/x.md")
    await editor.diagnostics("/shared/x.md", "template-syntax")


async def test_an_unedited_buffer_stops_counting_when_its_file_goes(box, editor):
    box.write({A: "Winner", LOSER: "Next"})
    await editor.start()
    editor.open(A)
    await editor.expands("/zap", "Winner")
    box.remove(A)
    await editor.expands("/zap", "Next")
    editor.change(A, "Edited")
    assert await editor.text_of("/zap") == "Edited"


async def test_edits_count_after_a_link_is_replaced_by_a_file(box, editor):
    box.write({"real.md": "Linked", A: {"symlink": "../../real.md"}})
    await editor.start()
    editor.open(A)
    await editor.expands("/zap", "Linked")
    box.remove(A)
    box.write({A: "Plain"})
    editor.change(A, "Edited")
    await editor.expands("/zap", "Edited")


async def test_a_folders_settings_reach_its_subprojects_at_once(box, editor):
    await editor.start()
    editor.client.set_configuration({"host": "xcsh-17"}, section="slash", scope_uri=editor.uri("."))
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    assert (await editor.run("slash.list", {"uri": editor.uri("package/" + A)}))[
        "host"
    ] == "xcsh-17"


async def test_another_servers_settings_leave_ours_alone(box, editor):
    await editor.start()
    for settings in ({"slash": {"host": "xcsh-17"}}, {"python": {}}, None):
        editor.client.workspace_did_change_configuration(
            types.DidChangeConfigurationParams(settings)
        )
        assert (await editor.run("slash.list"))["host"] == "xcsh-17"


async def test_expansion_is_a_code_action(box, editor):
    box.write({A: ZAP})
    await editor.start()
    document = editor.open("a.chat.md", "/zap it\n")["text_document"]
    context = types.CodeActionContext([])
    (action,) = await editor.ask(
        types.TEXT_DOCUMENT_CODE_ACTION,
        text_document=document,
        range=span(0, 6, 0, 6),
        context=context,
    )
    await editor.run("slash.expandInPlace", {"uri": document.uri})
    assert action.edit == editor.edits[0]
    assert list(editor.edits[0].changes[document.uri]) == [
        types.TextEdit(span(0, 0, 0, 7), "Zap it")
    ]
    editor.change("a.chat.md", "/plan")
    await editor.run("slash.expandInPlace", {"uri": document.uri})
    assert (len(editor.edits), "nothing is sent" in editor.client.messages[-1].message) == (1, True)


async def test_a_shadowed_file_can_be_previewed(box, editor):
    box.write({A: "Winner", LOSER: ZAP})
    await editor.start()
    editor.open(LOSER)
    assert (await editor.run("slash.expand", {"uri": editor.uri(LOSER), "file": True}))[
        "text"
    ] == "Zap <what>"


async def test_closing_one_of_two_views_of_a_file_discards_its_edits(box, editor):
    box.write({"real.md": "Saved", A: {"symlink": "../../real.md"}})
    await editor.start()
    editor.open(A)
    editor.open("real.md")
    editor.change("real.md", "Discarded")
    editor.close("real.md")
    assert await editor.text_of("/zap") == "Saved"


async def test_the_editor_follows_exclusions_and_the_baseline(box, editor, cli):
    box.write({A: "{{x}}", LOSER: "{{"})
    cli("check", "--write-baseline", "accepted.json", A)
    await editor.start()
    _, found = await editor.diagnostics(A, "shadows", "template-drops-text")
    assert found.code_description.href.endswith("diagnostics.md#template-drops-text")
    box.write({".slash-lsp.toml": f'baseline = "accepted.json"\nexclude = ["{LOSER}"]'})
    await editor.diagnostics(A)
    await editor.diagnostics(LOSER)
    box.write({"accepted.json": '{"version": 1, "findings": []}'})
    await editor.diagnostics(A, "shadows", "template-drops-text")
