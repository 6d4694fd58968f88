"""Renaming, writing and the tree in real VS Code, on OpenCode. The tests share one window."""

import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.editors.servers import SERVER
from tests.editors.vscode import launch, text_of, wait_for
from tests.sandbox import Sandbox

COMMANDS, SKILLS = ".opencode/commands", ".opencode/skills"
DECLARED = {"test": {"template": "Test it"}, "broken": {"template": "B", "model": "none"}}
HOOK = {"type": "command", "command": "echo done"}
PROJECT = {
    ".slash-lsp.toml": 'host = "opencode"',
    "opencode.json": json.dumps({"command": DECLARED}, indent=1),
    f"{COMMANDS}/dev/code-review.md": "---\nargument-hint: <file> <focus>\n---\n$1 $2",
    f"{COMMANDS}/step10.md": "Ten",
    f"{COMMANDS}/step2.md": "Two",
    f"{COMMANDS}/ship.md": "Ship it",
    "~/.config/opencode/commands/step2.md": "Mine",
    "notes.md": "/test\n",
    "release.md": "/ship\n",
    f"{SKILLS}/pdf/SKILL.md": "---\nname: pdf\ndescription: d\n---\nRead it",
    "guide.md": f"See {SKILLS}/pdf/SKILL.md",
    "~/.local/bin/slash-lsp": {"symlink": SERVER},
}


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("editing")).write(PROJECT)
    with launch(box, path=os.defpath, trusted=True) as opened:
        expect(opened.host).to_have_text("Slash: opencode")
        yield opened


@pytest.fixture
def code(window):
    window.reset()
    return window


def test_the_tree_names_its_folder_groups_sorts_marks_and_opens_at_the_line(code):
    code.show_tree()
    expect(code.tree_row(re.compile("^code-review"))).to_have_attribute("aria-level", "3")
    expect(code.page.locator(".part.sidebar")).to_contain_text("project · opencode")
    expect(code.tree_row("/step")).to_contain_text(["/step2shadows 1", "shadowed", "/step10"])
    code.tree_row("cannot run").click()
    expect(code.active_tab).to_contain_text("opencode.json")
    expect(code.status_bar).to_contain_text("Ln 6, Col 1")


def test_a_skills_lens_opens_the_context_which_follows_typing(code):
    context = code.page.locator('.monaco-editor[data-uri^="slash-context:"]')
    code.open(f"{SKILLS}/pdf/SKILL.md")
    code.editor.locator(".codelens-decoration a", has_text="listing: full").click()
    expect(text_of(context)).to_contain_text("<description>d</description>")
    text_of(code.editor).get_by_text("description").click()
    code.keyboard.press("End")
    code.keyboard.type("igs")
    expect(text_of(context)).to_contain_text("<description>digs</description>")
    code.reset()
    code.run("Slash: Show Context")
    expect(text_of(context)).to_contain_text("with no budget")


def test_the_tree_shows_packages_by_kind_whichever_file_is_active(code):
    def row(label):
        return code.tree_row(re.compile(f"^{label}"))

    code.open("notes.md")
    code.show_tree()
    files = {
        "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
        "kit/commands/audit.md": "Audit it",
        "kit/agents/critic.md": "---\nname: critic\ndescription: Finds faults\n---\nJudge",
        "kit/skills/stray.md": "Not in a folder",
        "kit/hooks/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [HOOK]}]}}, indent=1),
        "large/.claude-plugin/plugin.json": '{"name": "large"}',
    }
    code.box.write({f"plugins/{name}": text for name, text in files.items()})
    try:
        expect(row("kit")).to_contain_text("4, 1 not loaded · Claude Code · plugins/kit")
        rows = ["Commands", "auditAudit it", "Skills", "straynot loaded", "Subagents", "critic"]
        expect(code.tree_row("")).to_contain_text(rows)
        expect(row("audit")).to_have_attribute("aria-label", re.compile("^/kit:audit"))
        row("critic").click()
        expect(code.active_tab).to_contain_text("critic.md")
        expect(row("/step10")).to_be_visible()
        row("Stopecho done").click()
        expect(code.active_tab).to_contain_text("hooks.json")
        expect(code.status_bar).to_contain_text("Ln 8, Col 1")

        code.box.write({f"plugins/large/commands/c{number}.md": "C" for number in range(40)})
        expect(row("large40")).to_have_attribute("aria-expanded", "false")
    finally:
        shutil.rmtree(code.box.path("plugins"))
    expect(row("kit")).to_have_count(0)


def test_a_match_inside_a_name_is_offered_and_the_argument_is_highlighted(code):
    code.new_chat_buffer("")
    offered = code.suggestions.filter(has_text="/dev/code-review")
    code.retry(lambda: code.type_over(code.editor, "/code-rev"), offered)
    code.keyboard.press("Tab")
    code.keyboard.type("a.py ")
    expect(code.page.locator(".parameter-hints-widget .parameter.active")).to_have_text("<focus>")


def test_a_rename_lands_in_an_unsaved_file_where_the_name_now_is(code):
    code.open("opencode.json")
    code.keyboard.insert_text("\n\n")
    code.open("notes.md")
    code.keyboard.press("ArrowRight")
    name = code.page.locator(".rename-box input:focus")
    code.retry(lambda: code.keyboard.press("F2"), name)
    name.fill("check")
    code.keyboard.press("Enter")
    path = code.box.path("opencode.json")
    wait_for(lambda: "check" in path.read_text(), "the rename to be saved")
    assert path.read_text() == "\n\n" + PROJECT["opencode.json"].replace('"test"', '"check"')


def test_a_rename_in_the_explorer_changes_the_calls(code):
    code.open("release.md")
    code.keyboard.press("Control+End")
    code.keyboard.insert_text(" ")  # An edit keeps its tab open.
    code.open(f"{COMMANDS}/ship.md")
    code.run("File: Reveal Active File in Explorer View")
    name = code.page.locator(".explorer-viewlet input:focus")
    code.retry(lambda: code.keyboard.press("F2"), name)
    name.fill("deliver.md")
    code.keyboard.press("Enter")
    code.page.locator(".monaco-dialog-box").get_by_role("button", name="OK").click()
    wait_for(code.box.path(f"{COMMANDS}/deliver.md").exists, "the file to move")
    expect(code.active_tab).to_contain_text("deliver.md")
    code.page.locator(".tabs-container .tab", has_text="release.md").click()
    expect(text_of(code.editor)).to_have_text("/deliver")


def test_a_skills_rename_is_saved_whole_and_one_undo_restores_it(code):
    code.open(f"{SKILLS}/pdf/SKILL.md")
    name = code.page.locator(".rename-box input:focus")
    code.retry(lambda: code.keyboard.press("F2"), name)
    name.fill("paper")
    code.keyboard.press("Enter")
    moved, guide = code.box.path(f"{SKILLS}/paper/SKILL.md"), code.box.path("guide.md")
    wait_for(lambda: moved.exists() and "name: paper" in moved.read_text(), "the skill to be saved")
    wait_for(lambda: "skills/paper" in guide.read_text(), "the guide to be saved")
    code.editor.locator(".view-lines").click()
    code.keyboard.press("Control+z")
    restored = code.box.path(f"{SKILLS}/pdf/SKILL.md")
    wait_for(restored.exists, "the folder to move back")
