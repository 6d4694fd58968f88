"""A scratch root with a `home/` and a `project/` in it."""

import base64
import json
import os
import shutil
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest

from slash_lsp.catalog.files import decode, file_key
from slash_lsp.catalog.scan import Environment
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.project import queries
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import scan_project


class Sandbox:
    def __init__(self, root: Path):
        self.root = root.resolve()
        self.home = self.root / "home"
        self.project = self.root / "project"
        self.environment = {}
        self.host = None
        self.settings = {}
        self.home.mkdir()
        self.project.mkdir()

    def path(self, name):
        """`~/x` is in the home, `/x` in the root, and anything else in the project."""
        if name.startswith("~/"):
            return self.home / name[2:]
        return self.root / name[1:] if name.startswith("/") else self.project / name

    def write(self, files):
        for name, content in files.items():
            _patiently(self._write, self.path(name), content)
        return self

    def _write(self, path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_bytes(content.replace("{ROOT}", self.root.as_posix()).encode())
        elif isinstance(content, bytes):
            path.write_bytes(content)
        elif "symlink" in content:
            _link(path, content["symlink"])
        else:
            path.write_bytes(base64.b64decode(content["base64"]))

    def remove(self, name):
        """Delete a file or a folder, which a running server may be reading."""
        assert os.path.lexists(self.path(name))
        _patiently(_remove, self.path(name))

    def move(self, name, new_name):
        _patiently(os.replace, self.path(name), self.path(new_name))

    def short(self, path):
        """The reverse of `path`."""
        short = str(path).replace(f"{self.project}{os.sep}", "").replace(str(self.home), "~")
        return short.replace(os.sep, "/")

    def snapshot(self, *, is_installed=False):
        place = Environment(str(self.project), str(self.home), self.environment)
        overrides = self.settings | ({"host": self.host} if self.host else {})
        packages = find_package_files(place)
        return scan_project(place, Plan(overrides, packages=packages, is_installed=is_installed))

    def views(self, *, is_installed=False):
        return hosts_for(self.snapshot(is_installed=is_installed))

    def view(self, *, is_installed=False):
        return self.views(is_installed=is_installed)[0]

    def expand(self, text, **request):
        return queries.expand(self.views(), ExpandRequest(text, **request))

    def statuses(self):
        commands = queries.commands(self.views(), include_inactive=True)
        return {self.short(command.path): command.status for command in commands if command.path}

    def problems(self, name):
        return diagnose_file(self.snapshot(), file_key(str(self.path(name))))

    def marks(self, name):
        """Each problem of a file, as its code and the text it underlines."""
        text = decode(self.path(name).read_bytes())[0]
        return [(problem.code, problem.span.of(text)) for problem in self.problems(name)]


def _patiently(change, *arguments):
    """Windows refuses a change while another process has the file open, so tools there retry."""
    for _ in range(200 if os.name == "nt" else 0):
        with suppress(OSError):
            return change(*arguments)
        time.sleep(0.02)
    return change(*arguments)


def _remove(path):
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _link(path, target):
    with suppress(OSError) if os.name == "nt" else nullcontext():
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("This system does not let the tests make symbolic links")


def cursor(text):
    """`‸` marks the cursor, since `$0` means something in a command file."""
    return text.replace("‸", ""), text.index("‸")


def registry(**plugins):
    """An installed_plugins.json in which each plugin lives in `~/plugins/<name>`."""
    entries = {
        f"{name}@shop": [{"installPath": f"{{ROOT}}/home/plugins/{name}", **extra}]
        for name, extra in plugins.items()
    }
    return json.dumps({"version": 2, "plugins": entries}, indent=1)


REGISTRY = "~/.claude/plugins/installed_plugins.json"


def script(body, name="go"):
    """A custom command whose `execute` has this body."""
    command = f'{{ name: "{name}", description: "Go", async execute(args, ctx) {{ {body} }} }}'
    return f'import fs from "node:fs";\nexport default (api) => ({command});'


def is_running(pid):
    """A dead process that nobody has reaped does not count."""
    try:
        if os.name == "nt":  # There, signal 0 is Ctrl-C.
            import _winapi

            process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, 0, int(pid))
            return _winapi.GetExitCodeProcess(process) == _winapi.STILL_ACTIVE
        os.kill(int(pid), 0)
        return not os.path.exists("/proc") or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False
