import io
import os
import shutil
from types import SimpleNamespace

import pytest

from slash_lsp import hosts
from slash_lsp.cli import main
from tests.sandbox import Sandbox


@pytest.fixture
def box(tmp_path, monkeypatch):
    sandbox = Sandbox(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(sandbox.home))
    monkeypatch.delenv("APPDATA", raising=False)
    for name in list(os.environ):
        if name.startswith(("XDG_", "PI_", "CLAUDE_", "OPENCODE_", "GEMINI_", "CODEX_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(sandbox.project)
    return sandbox


@pytest.fixture
def cli(box, capsys, monkeypatch):
    """Runs the command line in process."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        captured = capsys.readouterr()
        return SimpleNamespace(status=status, out=captured.out, err=captured.err)

    return run


@pytest.fixture
def xcsh_user(box):
    """Home shows that xcsh is in use, so its rules apply to the folders that it borrows."""
    box.path("~/.xcsh").mkdir(exist_ok=True)


@pytest.fixture
def toy_host(monkeypatch):
    monkeypatch.setitem(hosts.REGISTRY, "loud", "tests.toy_host:HOST")


@pytest.fixture
def runtime(box, monkeypatch):
    """Leaves one JavaScript runtime on PATH."""

    def use(name):
        if not shutil.which(name):
            assert not os.environ.get("REQUIRE_RUNTIMES"), f"{name} is missing"
            pytest.skip(f"{name} is not on PATH; `make test-scripts` installs bun")
        folder = os.path.dirname(shutil.which(name))
        if os.name != "nt":  # There each runtime has a folder of its own, and links need rights.
            folder = box.write({f"/bin/{name}": {"symlink": shutil.which(name)}}).path("/bin")
        monkeypatch.setenv("PATH", str(folder))
        box.settings["trustScripts"] = True

    return use
