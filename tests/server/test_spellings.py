"""One project under each name that Windows has for it, in the server and on the command line."""

import json
import os
from urllib.parse import quote, unquote

import pytest
from lsprotocol import types

from slash_lsp.project.project import current_environment
from tests.server.editor import eventually, span

REVIEW, PDF = ".claude/commands/Review.md", ".claude/skills/Pdf/SKILL.md"
FILES = {
    ".slash-lsp.toml": 'host = "claude"\r\n',
    REVIEW: "---\r\nmodel: opus\r\ndescripton: d\r\n---\r\nSaved",
    PDF: "---\r\nname: Pdf\r\ndescription: d\r\n---\r\nP",
    "Notes.md": "Notes\r\n\r\nRun `/Pdf` now\r\n",
}
ON_WINDOWS = pytest.mark.skipif(os.name != "nt", reason="only Windows has drives and shares")
SPELLINGS = {
    "as on disk": str,
    "lower-case drive": lambda path: path[0].lower() + path[1:],
    "lower case": str.lower,
    "share": lambda path: rf"\\localhost\{path[0]}${path[2:]}",
}


@pytest.fixture(
    params=[pytest.param(name, marks=() if "disk" in name else ON_WINDOWS) for name in SPELLINGS]
)
def spelled(request, box):
    """Gives a file's path in one spelling. Only the project's own part of it varies."""
    project = SPELLINGS[request.param](str(box.write(FILES).project))
    if not os.path.isdir(project):
        pytest.skip("This machine does not share its drives")
    return lambda name=".": os.path.normpath(os.path.join(project, name))


def as_in_vscode(path):
    """VS Code encodes a drive's colon, and a share's dollar sign."""
    path = quote(path.replace(os.sep, "/"))
    return "file:" + path if path.startswith("//") else "file:///" + path.lstrip("/")


def is_same(uri, path):
    """Whether an editor takes a URI for a path: it decodes it, and ignores letter case."""
    return unquote(uri).lower() == unquote(as_in_vscode(path)).lower()


def published(editor, path):
    found = editor.client.diagnostics
    return [(d.code, d.range) for uri in found if is_same(uri, path) for d in found[uri]]


async def test_the_server(box, editor, spelled):
    await editor.start(folders=[as_in_vscode(spelled())])
    review, notes = as_in_vscode(spelled(REVIEW)), as_in_vscode(spelled("Notes.md"))
    typo = [("frontmatter-value", span(2, 0, 2, 10))]
    await eventually(lambda: published(editor, spelled(REVIEW)) == typo)

    editor.open(review, FILES[REVIEW])
    editor.change(review, "Unsaved", 4, 0, 4, 5)
    await editor.diagnostics(review, "frontmatter-value")
    assert published(editor, spelled(REVIEW)) == typo
    assert await editor.text_of("/Review") == "Unsaved"
    listing = await editor.run("slash.list")
    assert sorted(row["name"] for row in listing["commands"] if row["path"]) == ["Pdf", "Review"]

    box.write({".claude/commands/New.md": "New"})
    await editor.expands("/New", "New")

    place = editor.open(notes, FILES["Notes.md"].replace("/P", "/P‸"))
    (definition,) = await editor.ask(types.TEXT_DOCUMENT_DEFINITION, **place)
    assert is_same(definition.uri, spelled(PDF))
    renaming = await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="paper", **place)
    header, call, move = renaming.document_changes
    assert is_same(header.text_document.uri, spelled(PDF))
    assert (header.edits[0].range, header.edits[0].new_text) == (span(1, 6, 1, 9), "paper")
    assert (call.text_document.uri, call.edits[0].range) == (notes, span(2, 6, 2, 9))
    assert move.old_uri.endswith("/skills/Pdf")
    assert is_same(move.new_uri, spelled(".claude/skills/paper"))


async def test_the_other_spelling_of_an_opened_file_is_cleared_first(box, editor):
    box.write(FILES)
    await editor.start()
    await editor.diagnostics(REVIEW, "frontmatter-value")
    on_disk = editor.uri(REVIEW)
    opened = on_disk.replace("Review", "%52eview")
    editor.open(opened, FILES[REVIEW])
    await editor.diagnostics(opened, "frontmatter-value")
    assert not editor.client.diagnostics[on_disk]


@ON_WINDOWS
async def test_a_file_opened_in_another_letter_case_adds_no_command(box, editor):
    await editor.start(options={"host": "claude"})
    box.write(FILES)
    await editor.expands("/Review", "Saved")
    editor.open(uri := as_in_vscode(str(box.path(REVIEW)).lower()), FILES[REVIEW])
    editor.change(uri, "Unsaved")
    await editor.expands("/Review", "Unsaved")
    listing = await editor.run("slash.list", {"all": True})
    assert sorted(row["name"] for row in listing["commands"] if row["path"]) == ["Pdf", "Review"]


@pytest.mark.parametrize("is_inside", [True, False])
def test_the_command_line(box, cli, spelled, monkeypatch, is_inside):
    monkeypatch.chdir(spelled() if is_inside else box.root)
    flags = [] if is_inside else ["--cwd", spelled()]
    assert cli("expand", *flags, "/Review").out == "Saved\n"
    rows = json.loads(cli("list", *flags, "--all", "--json").out)["commands"]
    assert sorted(row["name"] for row in rows if row["path"]) == ["Pdf", "Review"]
    for given in (".", ".claude", REVIEW, ".claude/commands/*.md"):
        assert cli("check", *flags, spelled(given)).out.startswith(f"{REVIEW}:3:1: ")
    cli("check", *flags, "--fix")
    assert box.path(REVIEW).read_bytes() == FILES[REVIEW].replace("ton", "tion").encode()


@ON_WINDOWS
@pytest.mark.parametrize("spelling", ["lower-case drive", "lower case"])
def test_a_path_may_be_spelled_unlike_the_working_directory(box, cli, spelling):
    path, project = str(box.write(FILES).path(REVIEW)), str(box.project)
    respell = SPELLINGS[spelling]
    expected = cli("check", path).out
    assert cli("check", respell(path)).out == expected
    assert cli("check", "--cwd", respell(project), path).out == expected


@ON_WINDOWS
@pytest.mark.parametrize("spelling", ["lower-case drive", "lower case"])
def test_home_is_no_project_however_it_is_spelled(box, cli, spelling):
    box.write({"~/.claude/commands/mine.md": "M", "~/work/a.txt": ""})
    flags = ["list", "--all", "--json", "--host", "claude", "--cwd"]
    work = str(box.path("~/work"))
    respelled = SPELLINGS[spelling](work)
    assert cli(*flags, respelled).out == cli(*flags, work).out
    assert current_environment(respelled).home == os.path.dirname(respelled)
