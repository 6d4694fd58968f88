"""One VS Code window, in code-server and Chromium, that serves every case of a run.

It takes a minute to start, so each case's files are copied into its own root in turn.
"""

import json
import os
import shutil
import subprocess
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

from tests.recorder.driver import TIMEOUT, stop
from tests.recorder.model import serve_model

# Where desktop VS Code keeps it on Linux, so that cases hold the paths that users have.
_USER_DATA = "home/.config/Code"
_REMOTE = "recorder.remote"
_PORT = 8765  # Free, since the network namespace is the recorder's own.
_SETTINGS = {
    "chat.tips.enabled": False,
    "files.enableTrash": False,
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
}


class Window:
    def __init__(self, node, code_server):
        self._cleanup = ExitStack()
        # This makes `root` as long as a case's own root, since paths count against a budget.
        scratch = tempfile.TemporaryDirectory(prefix="v-", ignore_cleanup_errors=True)
        self._scratch = Path(self._cleanup.enter_context(scratch)).resolve()
        self.root = self._scratch / "root"
        self._user = self.root / _USER_DATA / "User"
        self._folder = None
        self._copied = set()
        self._settings = {}
        self._had_settings = False
        try:
            self.model = self._cleanup.enter_context(serve_model())
            self._write_profile()
            self._start_server(node, code_server)
            self._page = self._start_browser()
        except BaseException:
            self.close()
            raise

    def close(self):
        self._cleanup.close()

    def show(self, source, folder):
        """Replace the last case's files with those below `source`, and open one of its folders."""
        if self._copied and not self.call("remove", list(map(str, self._copied))):
            raise RuntimeError("VS Code did not delete the last case's files.")
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        self._copied = set(self._copy(source, self.root, self.root / folder))
        own = source / _USER_DATA / "User/settings.json"
        if (settings := json.loads(own.read_text()) if own.exists() else {}) or self._settings:
            self._write_settings(settings)
        if folder != self._folder:
            self._open(folder)
        has_settings = (source / folder / ".vscode/settings.json").exists()
        if has_settings or self._had_settings:
            self.call("reloadSettings", "Workspace")
            self._copied.add(self.root / folder / ".vscode")
        self._had_settings = has_settings
        if settings or self._settings:
            self.call("reloadSettings", "Global")
        self._settings = settings
        self.call("rescan")

    def call(self, action, argument=None):
        """Run one of the actions in `vscode_remote/extension.js`."""
        url = f"http://127.0.0.1:{(self._scratch / 'port').read_text()}/{action}"
        with urllib.request.urlopen(url, json.dumps(argument).encode(), TIMEOUT) as response:
            reply = json.load(response)
        if "error" in reply:
            raise RuntimeError(f"VS Code failed at {action}: {reply['error']}")
        return reply.get("result")

    def _copy(self, source, target, folder):
        """Yield what was copied. The open folder and the profile stay between cases."""
        for path in source.iterdir():
            copy = target / path.name
            if self._user.is_relative_to(copy) or folder.is_relative_to(copy):
                yield from self._copy(path, copy, folder)
            elif copy != self._user / "settings.json":
                if path.is_dir() and not path.is_symlink():
                    shutil.copytree(path, copy, symlinks=True, dirs_exist_ok=True)
                else:
                    shutil.copy(path, copy, follow_symlinks=False)
                yield copy

    def _write_settings(self, settings):
        (self._user / "settings.json").write_text(json.dumps(_SETTINGS | settings))

    def _write_profile(self):
        model = {
            "id": "mock",
            "name": "Mock",
            "url": f"{self.model.url}/v1/chat/completions",
            "toolCalling": True,
            "vision": False,
            "maxInputTokens": 128_000,
            "maxOutputTokens": 1000,
        }
        group = {"name": "Mock", "vendor": "customendpoint", "models": [model]}
        self._user.mkdir(parents=True)
        (self._user / "chatLanguageModels.json").write_text(json.dumps([group]))
        self._write_settings({})
        remote = Path(__file__).with_name("vscode_remote")
        shutil.copytree(remote, self._scratch / "extensions" / _REMOTE)

    def _start_server(self, node, code_server):
        command = [node, code_server / "out/node/entry.js", "--auth", "none"]
        command += ["--user-data-dir", self._user.parent, "--config", self._scratch / "config.yaml"]
        command += ["--extensions-dir", self._scratch / "extensions"]
        command += ["--bind-addr", f"127.0.0.1:{_PORT}", "--enable-proposed-api", _REMOTE]
        command += ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
        environment = {
            "HOME": str(self.root / "home"),
            "PATH": os.defpath,
            "EXTENSIONS_GALLERY": "{}",
            "VSCODE_CLI": "1",  # Or VS Code takes its environment from a login shell.
            "RECORDER_PORT_FILE": str(self._scratch / "port"),
        }
        log = self._scratch / "code-server.log"
        process = subprocess.Popen(
            command,
            env=environment,
            cwd=self._scratch,
            stdin=subprocess.DEVNULL,
            stdout=self._cleanup.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(stop, process)
        _wait_for(lambda: "listening on http" in log.read_text(), "code-server to listen")

    def _start_browser(self):
        from playwright.sync_api import sync_playwright  # The driver's `install` adds it.

        browser = self._cleanup.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--no-proxy-server"],
            env={"HOME": str(self._scratch), "PATH": os.defpath},
        )
        self._cleanup.callback(browser.close)
        return browser.new_page(viewport={"width": 900, "height": 500})

    def _open(self, folder):
        port = self._scratch / "port"
        port.unlink(missing_ok=True)
        address = f"http://127.0.0.1:{_PORT}/?folder={self.root / folder}"
        self._page.goto(address, timeout=TIMEOUT * 1000)
        # Drawing the conversation would double the time that a message takes.
        self._page.add_style_tag(content=".monaco-workbench { display: none !important }")
        _wait_for(lambda: port.exists() and port.read_text(), "the extension host")
        self.call("listModels")
        _wait_for(lambda: self.call("ready"), "the model")
        self.call("closeEditors")
        self._folder = folder


def _wait_for(condition, what):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.2)
