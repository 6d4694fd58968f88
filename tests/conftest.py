import io
from types import SimpleNamespace

import pytest

from slash_lsp.cli import main
from tests.sandbox import Sandbox


@pytest.fixture
def box(tmp_path, monkeypatch):
    sandbox = Sandbox(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(sandbox.home))
    for name in ("XDG_CONFIG_HOME", "PI_CONFIG_DIR", "PI_CODING_AGENT_DIR", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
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
