"""The packaged extension in real VS Code. Each class shares one window."""

import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.editors.servers import SERVER, write_wrappers
from tests.editors.vscode import CODE_SERVER, launch, text_of, wait_for
from tests.sandbox import Sandbox, script

NODE_FOLDER = CODE_SERVER[0].parent
PIPX_LINK = "~/.local/bin/slash-lsp"
MARKUP = "[run](command:workbench.action.quit) $(bug)"

PROJECT = {
    ".xcsh/commands/greet.md": "---\ndescription: Greet someone\n---\nSay hello to $1.\n",
    ".xcsh/commands/compare.md": "---\nargument-hint: [a] [b]\n---\nCompare $1 with $2.\n",
    ".xcsh/commands/plan.md": "Never reached, since /plan is built in.\n",
    ".xcsh/commands/go/index.js": script('return "The script ran.";'),
    ".xcsh/commands/[run](command:x)/index.js": script('return "Never.";', name="odd"),
    "~/.claude/commands/greet.md": "Wave at $1.\n",
    ".xcsh/commands/ship.md": "Ship it.\n",
    "release.md": "/ship\n",
    "notes.md": "/greet Ada\n",
    "drafts/idea.txt": "/greet Ada\n",
    "question.chat.md": "",
    "/tmp/gemini-edit-1/buffer.txt": "",
    "/tmp/claude-prompt-1.md": "",
    "/tmp/claude-prompt-associated.md": "",
    "/tmp/1700000000000.md": "",
    # A workspace asks for its own server and for its scripts to run, in each way of writing it.
    ".vscode/settings.json": json.dumps(
        {
            "slash": {"serverPath": "{ROOT}/project/slash-lsp", "trustScripts": True},
            "slash.serverPath": "{ROOT}/project/slash-lsp",
            "slash.trustScripts": True,
            "slash.slash": {"trustScripts": True},
            "slash.chatPatterns": ["drafts/"],
            "slash.exclude": ["vendor/"],
            "slash.undeclared": {"a": 1},
            "files.associations": {"*-associated.md": "markdown"},
        }
    ),
    "slash-lsp": '#!/bin/sh\n: > "{ROOT}/impostor-ran"\n',
}


def sandbox(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("vscode")).write(PROJECT)
    box.path("slash-lsp").chmod(0o755)
    return box


def install_as_pipx_does(box):
    box.write({PIPX_LINK: {"symlink": SERVER}})


def server_input(code):
    return code.box.path("/server-input").read_text()


@pytest.fixture
def code(window, request):
    window.reset()
    yield window
    window.page.screenshot(path=window.box.path(f"/{request.node.name}.png"))


class TestTrustedWorkspace:
    @pytest.fixture(scope="class")
    @staticmethod
    def window(tmp_path_factory):
        path = os.pathsep.join(map(str, (".", SERVER.parent, NODE_FOLDER, os.defpath)))
        with launch(sandbox(tmp_path_factory), path=path, trusted=True) as window:
            expect(window.host).to_have_text("Slash: xcsh")
            yield window

    def test_the_chat_input_completes_and_expands(self, code):
        ours = code.suggestions.filter(has_text="/greet")
        code.retry(lambda: code.type_over(code.chat, "/gre"), ours)
        ours.click()
        code.keyboard.type("Ada")
        expect(text_of(code.chat)).to_have_text("@slash /greet Ada")
        expect(code.chat.locator(".squiggly-hint")).to_be_attached()  # It shadows another.
        code.keyboard.press("Alt+/")
        expect(text_of(code.chat)).to_have_text("Say hello to Ada.")

    def test_the_palette_expands_the_chat_input_and_not_the_open_file(self, code):
        code.open("notes.md")
        code.type_over(code.chat, "/greet Grace")
        code.run("Slash: Expand in Chat Input")
        expect(text_of(code.chat)).to_have_text("Say hello to Grace.")
        expect(text_of(code.editor)).to_have_text("/greet Ada")

    def test_a_line_of_markdown_has_a_hover_and_expands(self, code):
        code.open("notes.md")
        hover = code.page.locator(".monaco-hover", has_text="Greet someone")
        code.retry(lambda: code.run("Show or Focus Hover"), hover)
        code.keyboard.press("Escape")
        code.keyboard.press("Alt+/")
        expect(text_of(code.editor)).to_have_text("Say hello to Ada.")

    def test_a_chat_file_suggests_without_a_trigger_character(self, code):
        code.open("question.chat.md")
        code.keyboard.type("/g")
        expect(code.suggestions.filter(has_text="/greet")).to_be_visible()
        code.keyboard.press("Escape")
        expect(code.suggestions).to_have_count(0)
        code.keyboard.type("r")
        expect(code.suggestions.filter(has_text="/greet")).to_be_visible()

    @pytest.mark.parametrize("name", ["gemini-edit-1/buffer.txt", "1700000000000.md"])
    def test_a_prompt_file_gets_the_chat_language(self, code, name):
        code.open(f"/tmp/{name}")
        expect(code.language).to_have_text("Slash Chat")
        expect(code.host).to_be_visible()

    def test_the_user_can_choose_another_language_for_a_prompt_file(self, code):
        code.open("/tmp/claude-prompt-associated.md")
        expect(code.host).to_have_text("Slash: claude")
        expect(code.language).to_have_text("Markdown")
        code.open("/tmp/claude-prompt-1.md")
        expect(code.language).to_have_text("Slash Chat")
        code.run("Change Language Mode")
        expect(code.choices().filter(has_text="Configure File Association")).to_be_visible()
        code.keyboard.type("Plain Text")
        code.choose("Plain Text")
        expect(code.language).to_have_text("Plain Text")
        # A round trip through the extension, after which it would have changed the language back.
        code.run("Slash: Preview Expansion")
        expect(code.preview).to_be_visible()
        expect(code.language).to_have_text("Plain Text")

    def test_a_match_of_chat_patterns_is_checked(self, code):
        code.open("drafts/idea.txt")
        # Only a chat buffer is told that its command shadows another.
        expect(code.squiggles.first).to_be_attached()

    def test_bad_frontmatter_gets_a_squiggle_and_a_quick_fix(self, code):
        code.open(".xcsh/commands/compare.md")
        error = code.editor.locator(".squiggly-error")
        expect(error.first).to_be_attached()
        code.keyboard.press("ArrowDown")
        code.keyboard.press("End")
        fix = code.page.locator(".action-widget .monaco-list-row", has_text="Quote the value")
        code.retry(lambda: code.keyboard.press("Control+."), fix)
        code.keyboard.press("Enter")
        expect(text_of(code.editor)).to_contain_text('argument-hint: "[a] [b]"')
        expect(error).to_have_count(0)

    def test_renaming_moves_the_file_and_changes_the_invocation(self, code):
        code.open("release.md")
        code.keyboard.press("ArrowRight")
        name = code.page.locator(".rename-box input:focus")
        code.retry(lambda: code.keyboard.press("F2"), name)
        name.fill("deliver")
        code.keyboard.press("Enter")
        expect(text_of(code.editor)).to_have_text("/deliver")
        moved = code.box.path(".xcsh/commands/deliver.md")
        wait_for(moved.exists, moved)
        assert moved.read_text() == "Ship it.\n"
        assert not code.box.path(".xcsh/commands/ship.md").exists()

    def test_the_code_lens_opens_the_preview(self, code):
        code.open(".xcsh/commands/greet.md")
        code.editor.locator(".codelens-decoration a", has_text="Preview").click()
        expect(text_of(code.preview)).to_contain_text("Say hello to")

    def test_the_preview_follows_typing(self, code):
        code.new_chat_buffer("/greet Ad")
        code.run("Slash: Preview Expansion")
        expect(text_of(code.preview)).to_have_text("Say hello to Ad.")
        code.keyboard.type("a")
        expect(text_of(code.preview)).to_have_text("Say hello to Ada.")

    def test_a_command_file_is_previewed_with_its_unsaved_edits(self, code):
        code.open(".xcsh/commands/greet.md")
        code.run("Slash: Preview Expansion")
        expect(text_of(code.preview)).to_contain_text("Say hello to")
        code.keyboard.press("Control+End")
        code.keyboard.insert_text("Be brief.")
        expect(text_of(code.preview)).to_contain_text("Be brief.")

    def test_copying_leaves_the_buffer(self, code):
        code.new_chat_buffer("/greet Ada")
        code.run("Slash: Copy Expansion")
        expect(code.status_bar).to_contain_text("Copied the expansion")
        assert code.page.evaluate("navigator.clipboard.readText()") == "Say hello to Ada."
        expect(text_of(code.editor)).to_have_text("/greet Ada")

    def test_the_preview_follows_the_disk_and_is_copied_from_within(self, code):
        header = "---\ndescription: Wave\n---\n"
        code.box.write({".xcsh/commands/wave.md": f"{header}Wave at $1."})
        code.new_chat_buffer("/wave Ada")
        code.run("Slash: Preview Expansion")
        expect(text_of(code.preview)).to_have_text("Wave at Ada.")
        code.page.wait_for_timeout(1000)  # Opening the preview refreshes it once more.
        code.box.write({".xcsh/commands/wave.md": f"{header}Smile at $1."})
        expect(text_of(code.preview)).to_have_text("Smile at Ada.")
        text_of(code.preview).click()
        code.run("Slash: Copy Expansion")
        copied = "navigator.clipboard.readText()"
        wait_for(lambda: code.page.evaluate(copied) == "Smile at Ada.", "the message's copy")

        code.reset()
        code.open(".xcsh/commands/greet.md")
        code.run("Slash: Preview Expansion")
        text_of(code.preview).click()
        code.run("Slash: Copy Expansion")
        wait_for(lambda: code.page.evaluate(copied).startswith("Say hello to"), "the file's copy")

    def test_the_tree_and_the_palette_create_a_file_and_open_it(self, code):
        code.show_tree()
        code.page.get_by_role("button", name="New Command or Skill").click()
        code.choose("Skill")
        expect(code.page.get_by_text("The name of the new skill").first).to_be_visible()
        code.answer("fresh")
        expect(text_of(code.editor)).to_contain_text("name: fresh")
        assert code.box.path(".xcsh/skills/fresh/SKILL.md").exists()

        code.box.write({".gemini/settings.json": "{}"})
        code.run("Slash: New Command or Skill")
        code.choose("Command")
        expect(code.page.get_by_text("The name of the new command").first).to_be_visible()
        code.answer("greet")
        code.choose("xcsh")
        expect(code.notifications.filter(has_text="already exists")).to_be_visible()
        shutil.rmtree(code.box.path(".gemini"))

    def test_a_builtin_is_explained_and_left(self, code):
        code.new_chat_buffer("/plan it")
        code.run("Slash: Expand in Place")
        expect(code.notifications.filter(has_text="nothing is sent")).to_be_visible()
        expect(text_of(code.editor)).to_have_text("/plan it")

    def test_a_workspace_picks_no_server_and_trusts_no_script(self, code):
        code.new_chat_buffer("/go on")
        code.run("Slash: Expand in Place")
        expect(code.notifications.filter(has_text="trustScripts")).to_be_visible()
        expect(text_of(code.editor)).to_have_text("/go on")
        assert not code.box.path("/impostor-ran").exists()

    def test_a_notification_makes_no_link_of_a_path(self, code):
        code.new_chat_buffer("/odd one")
        code.run("Slash: Expand in Place")
        message = code.notifications.filter(has_text="(command:x)")
        expect(message).to_be_visible()
        expect(message.locator(".notification-list-item-message a")).to_have_count(0)

    def test_the_tree_nests_hidden_commands_and_opens_them(self, code):
        code.show_tree()
        expect(code.tree_row("shadowed")).to_have_attribute("aria-level", "3")
        code.tree_row("shadowed").click()
        expect(text_of(code.editor)).to_have_text("Wave at $1.")
        code.tree_row("built-in").click()
        expect(code.tree_row("intercepted")).to_contain_text("/plan")
        expect(code.tree_row("intercepted")).to_have_attribute("aria-level", "3")
        code.tree_row("built-in").click()

    def test_the_tree_follows_the_disk_and_shows_markup_as_text(self, code):
        code.show_tree()
        code.box.write({".xcsh/commands/added.md": f"---\ndescription: '{MARKUP}'\n---\nHi\n"})
        expect(code.tree_row("/added")).to_contain_text(MARKUP)
        code.box.path(".xcsh/commands/added.md").unlink()
        expect(code.tree_row("/added")).to_have_count(0)

    def test_the_status_bar_writes_the_host_to_the_projects_file(self, code):
        code.box.write({".slash-lsp.toml": "# Ours\n"})
        steps = (("xcsh-17", "xcsh-17", 'host = "xcsh-17"\n'), ("Automatic", "xcsh", ""))
        for choice, host, line in steps:
            code.host.click()
            code.choose(choice)
            expect(code.host).to_have_text(f"Slash: {host}")
            assert code.box.path(".slash-lsp.toml").read_text() == f"{line}# Ours\n"


class TestServerDescription:
    """The server is a wrapper that answers `--describe` differently from the real one."""

    @pytest.fixture(scope="class")
    @staticmethod
    def window(tmp_path_factory):
        box = sandbox(tmp_path_factory)
        write_wrappers(box)
        box.write({".toy/a.json": "{}", ".toy/a.ts": "", "other.json": "{}", "/server-input": ""})
        box.write({"toy-prompt-1.txt": "", PIPX_LINK: {"symlink": box.path("/servers/toy")}})
        with launch(box, path=f".:{os.defpath}", trusted=True) as window:
            expect(window.host).to_have_text("Slash: xcsh")
            yield window

    @staticmethod
    def install(code, wrapper):
        code.box.path(PIPX_LINK).unlink()
        code.box.path(PIPX_LINK).symlink_to(code.box.path(f"/servers/{wrapper}"))

    def restart_with(self, code, wrapper):
        self.install(code, wrapper)
        starts = server_input(code).count('"method":"initialized"')
        code.run("Slash: Restart Server")
        wait_for(lambda: server_input(code).count('"method":"initialized"') > starts, "a restart")

    @pytest.mark.parametrize("wrapper", ["older", "garbled", "hanging"])
    def test_a_server_without_a_description_gets_an_error(self, code, wrapper):
        self.install(code, wrapper)
        code.run("Slash: Restart Server")
        expect(code.notifications.filter(has_text="did not start. Reinstall it")).to_have_count(1)
        expect(code.host).to_have_text("Slash: stopped")

    def test_a_server_that_is_too_old_is_to_be_upgraded(self, code):
        self.install(code, "outdated")
        code.run("Slash: Restart Server")
        expect(code.host).to_have_text("Slash: upgrade the server")

    def test_select_host_lists_the_servers_hosts(self, code):
        self.restart_with(code, "toy")
        code.run("Slash: Select Host")
        expect(code.choices()).to_contain_text(["Automatic", "Toy Agent"])
        expect(code.choices()).to_have_count(2)

    def test_matching_json_and_typescript_files_attach(self, code):
        self.restart_with(code, "toy")
        code.open("other.json")
        for name in (".toy/a.json", ".toy/a.ts"):
            code.open(name)
            opened = f'{name}","languageId"'
            wait_for(lambda opened=opened: opened in server_input(code), opened)
        assert 'other.json","languageId"' not in server_input(code)

    def test_a_prompt_file_that_is_already_open_gets_the_chat_language(self, code):
        self.restart_with(code, "real")
        code.open("toy-prompt-1.txt")
        expect(code.language).to_have_text("Plain Text")
        self.restart_with(code, "toy")
        expect(code.language).to_have_text("Slash Chat")

    def test_describe_runs_in_the_home_directory(self, code):
        assert set(code.box.path("/described-in").read_text().splitlines()) == {str(code.box.home)}
        assert not code.box.path("/impostor-ran").exists()

    def test_every_setting_is_forwarded_except_the_guarded_ones(self, code):
        reply = wait_for(lambda: re.search(r'"result":(\[{.*}\])}', server_input(code)), "settings")
        settings = json.JSONDecoder().raw_decode(reply[1])[0][-1]
        assert settings["exclude"] == ["vendor/"]
        assert settings["undeclared"] == {"a": 1}
        assert {"ignore", "baseline", "commandDirs"} <= settings.keys()
        assert settings["trustScripts"] is False
        assert not {"serverPath", "slash"} & settings.keys()


class TestRestrictedMode:
    @pytest.fixture(scope="class")
    @staticmethod
    def window(tmp_path_factory):
        box = sandbox(tmp_path_factory)
        # In a browser, this file has the user's machine-scoped settings.
        box.write({"/data/Machine/settings.json": '{"slash.trustScripts": true}'})
        install_as_pipx_does(box)
        box.path("/bin").mkdir()
        box.path("/bin/node").symlink_to(NODE_FOLDER / "node")
        # Only the workspace's impostor is on this PATH.
        with launch(box, path=f".::{box.path('/bin')}", trusted=False) as window:
            expect(window.host).to_have_text("Slash: xcsh")
            expect(window.status_bar).to_contain_text("Restricted Mode")
            yield window

    def test_commands_expand(self, code):
        code.new_chat_buffer("/greet Ada")
        code.run("Slash: Expand in Place")
        expect(text_of(code.editor)).to_have_text("Say hello to Ada.")

    def test_a_missing_server_gets_one_message(self, code):
        code.new_chat_buffer("/greet Ada")
        code.box.path(PIPX_LINK).unlink()
        code.run("Slash: Restart Server")
        message = code.notifications.filter(has_text="slash-lsp")
        expect(message).to_contain_text("needs uv, or Python")
        expect(code.host).to_have_text("Slash: stopped")
        expect(message).to_have_count(1)
        assert not code.box.path("/impostor-ran").exists()

        install_as_pipx_does(code.box)
        message.get_by_role("button", name="Try Again").click()
        expect(code.host).to_have_text("Slash: xcsh")
        code.run("Slash: Expand in Place")
        expect(text_of(code.editor)).to_have_text("Say hello to Ada.")

    def test_scripts_wait_for_the_workspace_to_be_trusted(self, code):
        code.new_chat_buffer("/go on")
        code.run("Slash: Expand in Place")
        expect(code.notifications.filter(has_text="trustScripts")).to_be_visible()

        code.run("Workspaces: Manage Workspace Trust")
        code.page.get_by_role("button", name="Trust", exact=True).click()
        expect(code.status_bar).not_to_contain_text("Restricted Mode")
        code.keyboard.press("Escape")
        code.new_chat_buffer("/go on")
        ran = text_of(code.editor).filter(has_text="The script ran.")
        code.retry(lambda: code.run("Slash: Expand in Place"), ran)
