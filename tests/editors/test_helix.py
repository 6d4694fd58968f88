import subprocess
import time

import pytest

from tests.editors.terminal_editors import CHECKOUT, FILES, PROGRAMS, environment


class Helix:
    def __init__(self, box):
        configuration = (CHECKOUT / "editors/helix/languages.toml").read_text()
        self.box = box.write({**FILES, "~/.config/helix/languages.toml": configuration})

    def tmux(self, *arguments):
        command = [PROGRAMS / "tmux", "-S", "socket", *arguments]
        return subprocess.check_output(command, env=environment(self.box), text=True)

    def open(self, name):
        self.tmux(
            "new-session", "-d", "-x", "140", "-y", "40", PROGRAMS / "hx", self.box.path(name)
        )
        self.shows("NOR")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def shows(self, text, *retried_keys):
        deadline = time.monotonic() + 60
        while text not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            if retried_keys:
                self.press(*retried_keys)
            time.sleep(0.05)


@pytest.fixture
def helix(box):
    editor = Helix(box)
    yield editor
    editor.tmux("kill-server")


def test_diagnostics(helix):
    helix.open(".xcsh/commands/bad.md")
    helix.shows("●")
    helix.press("]", "d")
    helix.shows("Invalid YAML")


def test_an_agents_prompt_hovers_expands_and_completes(helix):
    helix.box.write({"/tmp/xcsh-editor-1.xcsh.md": "/zap ants\n"})
    helix.open("/tmp/xcsh-editor-1.xcsh.md")
    helix.shows("●")
    helix.press("l", "Space", "k")
    helix.shows("Zap a bug")
    helix.press("l", "Space", "a")
    helix.shows("Expand /zap")
    helix.press("Enter")
    helix.shows("1  Zap ants now")
    helix.press("%", "c", "/")
    helix.shows("/bad")
    helix.press("z", "a")
    helix.shows("~    /zap ")
    helix.press("Tab", "Enter", "x")
    helix.shows("1  /zap x")


def test_a_rename_waits_until_the_server_sees_an_unsaved_file(helix):
    settings, rules = ".claude/settings.json", '{"a": [\n"Bash(git status:*)",\n"Skill(zap)"]}\n'
    helix.box.write({".slash-lsp.toml": 'host = "claude"', settings: rules, "use.md": "/zap\n"})
    helix.open(settings)
    helix.press("[", "Space", ":o use.md", "Enter")
    helix.shows("1  /zap")

    def rename():
        helix.press("g", "g", "l", "Space", "r")
        helix.shows("rename-to:zap")
        helix.press("C-u", "swat", "Enter")

    helix.press("l")
    helix.shows("Zap a bug", "Space", "k")
    rename()
    helix.shows("Cannot see unsaved text in .claude/settings.json")
    helix.press("g", "a", ":lang markdown", "Enter", "g", "a")
    rename()
    helix.shows("1  /swat")
    helix.press("g", "a")
    helix.shows('4  "Skill(swat)"]}')
    helix.shows('3  "Bash(git status:*)",')
