"""Real VS Code with the packaged extension: code-server, driven through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHECKOUT = Path(__file__).resolve().parents[2]
VSIX = CHECKOUT / "editors/vscode/slash-lsp.vsix"
CODE_SERVER = (
    CHECKOUT / ".tools/editors/bin/node",
    CHECKOUT / ".tools/code-server/out/node/entry.js",
)

# Only a failure waits this long. Starting has taken over a minute on a loaded machine.
PATIENCE_SECONDS = 150
ATTEMPT_MILLISECONDS = 5000

USER_SETTINGS = {
    "chat.tips.enabled": False,
    "editor.editContext": False,
    "editor.inlayHints.enabled": "off",  # They would be read as part of the text.
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.colorTheme": "Dark Modern",
    "workbench.enableExperiments": False,
    "workbench.reduceMotion": "on",
    "workbench.startupEditor": "none",
}
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


@contextmanager
def launch(box, *, path, trusted, settings=None, user_data=None, workspace=None, variables=None):
    """Open the sandbox's project, with `path` as the PATH.

    `settings` adds user settings, and `variables` environment variables. `user_data` adds files to
    the user data folder, such as `User/keybindings.json`. `workspace` names a `.code-workspace`
    file in the sandbox to open instead of the project.
    """
    assert VSIX.exists(), "Run `make vsix`"
    assert CODE_SERVER[1].exists(), "Run `sh tests/editors/install_vscode.sh`"
    environment = {"HOME": str(box.home), "PATH": path, "EXTENSIONS_GALLERY": "{}"}
    environment["VSCODE_CLI"] = "1"  # Or VS Code takes its PATH from a login shell.
    environment |= variables or {}
    box.write({"/data/User/settings.json": json.dumps(USER_SETTINGS | (settings or {}))})
    box.write({f"/data/{name}": content for name, content in (user_data or {}).items()})
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with ExitStack() as stack:
        address = stack.enter_context(_code_server(box, environment, trusted))
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium"),
            args=CHROMIUM_FLAGS,
            env={"HOME": str(box.home), "PATH": os.defpath},
        )
        stack.callback(browser.close)
        page = browser.new_page(
            viewport={"width": 1280, "height": 720},
            permissions=["clipboard-read", "clipboard-write"],
        )
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        query = f"workspace={box.path(workspace)}" if workspace else f"folder={box.project}"
        page.goto(f"{address}?{query}")
        yield Window(page, box)


@contextmanager
def _code_server(box, environment, trusted):
    command = [*CODE_SERVER, "--user-data-dir", box.path("/data")]
    command += ["--extensions-dir", box.path("/extensions")]
    install = [*command, "--install-extension", VSIX]
    installed = subprocess.run(install, env=environment, capture_output=True, text=True)
    assert installed.returncode == 0, installed.stdout + installed.stderr
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] if trusted else []
    log = box.path("/code-server.log")
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            env=environment,
            cwd=box.project,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"listening on (http://127\.0\.0\.1:\d+/)", log.read_text())

    try:
        yield wait_for(address, "code-server to listen")[1]
    finally:
        # The group holds the extension host and the language server too.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Window:
    """The parts of the workbench that the tests read, and the ways they act on it."""

    def __init__(self, page, box):
        self.page = page
        self.box = box
        self.keyboard = page.keyboard
        self.editor = page.locator(".editor-group-container.active .editor-instance")
        self.chat = page.locator(".interactive-input-part .monaco-editor").first
        self.preview = page.locator('.monaco-editor[data-uri^="slash-preview:"]')
        self.squiggles = self.editor.locator('[class*="squiggly-"]')
        self.active_tab = page.locator(".editor-group-container.active .tab.active")
        self.suggestions = page.locator(".suggest-widget.visible .monaco-list-row")
        self.notifications = page.locator(".notifications-toasts .notification-list-item")
        self.status_bar = page.locator(".statusbar")
        self.host = self.status_bar.locator(".statusbar-item", has_text="Slash: ")
        self.language = self.status_bar.locator('[id="status.editor.mode"]')
        self.tree = page.get_by_role("tree", name="Slash Commands")
        self._tabs = page.locator(".tabs-container .tab")
        self._picker = page.locator(".quick-input-widget")

    def retry(self, act, shown):
        """For an act that VS Code silently drops if some part of it is still loading."""

        def attempt():
            with suppress(AssertionError):
                act()
                expect(shown.first).to_be_visible(timeout=ATTEMPT_MILLISECONDS)
                return True

        wait_for(attempt, shown)

    def choose(self, label):
        self._row(label).first.click()

    def choices(self):
        return self._picker.locator(".monaco-list-row")

    def answer(self, text):
        self._picker.locator("input[type=text]").fill(text)
        self.keyboard.press("Enter")

    def run(self, title):
        self._quick_open(f">{title}", title)

    def open(self, name):
        self._quick_open(str(self.box.path(name)), Path(name).name)
        expect(self.active_tab).to_contain_text(Path(name).name)
        self.editor.locator(".view-lines").click()
        self.keyboard.press("Control+Home")

    def new_chat_buffer(self, text):
        count = self._tabs.count()
        self.run("Slash: New Chat Buffer")
        expect(self._tabs).to_have_count(count + 1)
        expect(self.editor.locator('.monaco-editor.focused[data-uri^="untitled:"]')).to_be_visible()
        self.keyboard.insert_text(text)

    def type_over(self, editor, text):
        self.keyboard.press("Escape")
        editor.locator(".view-lines").click()
        self.keyboard.press("Control+A")
        self.keyboard.press("Delete")
        self.keyboard.type(text)

    def show_tree(self):
        self.run("Focus on Slash Commands View")

    def tree_row(self, text):
        return self.tree.get_by_role("treeitem").filter(has_text=text)

    def reset(self):
        self.keyboard.press("Escape")
        while count := self._tabs.count():
            self._tabs.last.click()
            self.run("View: Revert and Close Editor")
            expect(self._tabs).to_have_count(count - 1)
        if self.notifications.count():
            self.run("Notifications: Clear All Notifications")

    def _row(self, label):
        name = self.page.locator(".label-name", has_text=re.compile(f"{re.escape(label)}$"))
        return self._picker.locator(".monaco-list-row", has=name)

    def _quick_open(self, query, label):
        def ask():
            # An open palette keeps the commands that were enabled when it opened.
            if self._picker.is_visible():
                self.keyboard.press("Escape")
                expect(self._picker).to_be_hidden()
            self.keyboard.press("F1")
            expect(self._picker).to_be_visible(timeout=ATTEMPT_MILLISECONDS)
            self._picker.locator("input[type=text]").fill(query)

        self.retry(ask, self._row(label))
        self.choose(label)


def text_of(editor):
    return editor.locator(".view-lines")
