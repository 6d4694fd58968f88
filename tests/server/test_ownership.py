import asyncio

from lsprotocol import types

from tests.server.editor import CHAT, eventually

A = ".xcsh/commands/a.md"


async def test_a_new_host_is_watched_checked_and_completed(box, editor):
    await editor.start(backend="plain", options={"host": "loud"})
    await editor.run("slash.list")
    box.write({".loud/prompts/shout.txt": "psst"})
    await editor.diagnostics(".loud/prompts/shout.txt", "template-drops-text")
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **editor.open(CHAT, "/sh"))
    assert [item.label for item in found.items] == ["/shout"]


async def test_a_file_that_only_a_second_host_reads_follows_that_host(box, editor):
    box.write({(name := ".gemini/commands/go.toml"): 'prompt = "Go {{args}}"'})
    await editor.start(options={"host": "claude", "alsoCheck": ["gemini"]})
    editor.open(name)
    assert (await editor.run("slash.list", {"uri": editor.uri(name)}))["host"] == "gemini"
    assert (await editor.run("slash.list"))["host"] == "claude"
    editor.change(name, "prompt = oops")
    await editor.diagnostics(name, "frontmatter-syntax")


async def test_a_failed_first_scan_is_tried_again(box, editor):
    box.write({"/fail": "", A: "{{"})
    await editor.start(backend="failing_scans")
    await eventually(lambda: editor.client.messages)
    assert "MemoryError" in editor.client.messages.pop().message
    box.remove("/fail")
    await editor.diagnostics(A, "template-syntax")


async def test_removing_the_folder_that_was_moved_keeps_the_next(box, editor):
    box.write({f"/two/{A}": "{{", f"/three/{A}": "Three"})
    await editor.start(folders=(".", "/two"))
    await editor.run("slash.move", {"cwd": str(box.path("/three"))})
    assert await editor.text_of("/a") == "Three"
    event = types.WorkspaceFoldersChangeEvent([], [editor.folder(".")])
    editor.client.workspace_did_change_workspace_folders(
        types.DidChangeWorkspaceFoldersParams(event)
    )
    assert (await editor.run("slash.expand", {"text": "/a"}))["error"]["code"] == "template-syntax"
    await editor.diagnostics(f"/two/{A}", "template-syntax")


async def test_completing_a_path_on_a_slow_disk_blocks_no_other_request(box, editor):
    box.write({".claude/commands/a.md": "A", "slow/notes.md": ""})
    await editor.start(backend="slow_listings", options={"host": "claude"})
    place = editor.open(CHAT, "/a @slow/")
    completion = asyncio.ensure_future(editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place))
    await eventually(box.path("/listing").exists)
    assert await editor.text_of("/a") == "A"
    assert not completion.done()
    box.path("/gate").touch()
    assert [item.label for item in (await completion).items] == ["slow/notes.md"]
