import gc

import pytest

from slash_lsp.catalog.scan import Scan
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.hosts import host_names

SKILL = "---\nname: pdf\ndescription: Reads PDFs\n---\nSee [it](references/a.md) and @notes.md"


@pytest.mark.parametrize("host", host_names())
def test_a_scan_is_freed_without_the_collector(box, host):
    """The server seldom collects, and a scan holds every listing and file."""
    box.host = host
    box.write({".git/HEAD": "", ".gitignore": "dist", ".claude/commands/git/go.md": "Go $1"})
    box.write({f"{root}/skills/pdf/SKILL.md": SKILL for root in (".claude", ".agents", "plugin")})
    box.write({"plugin/.claude-plugin/plugin.json": '{"name": "plugin"}'})

    def scans():
        return {id(each) for each in gc.get_objects() if type(each) is Scan}

    gc.collect()
    gc.disable()
    try:
        before, project = scans(), box.snapshot()
        assert [diagnose_file(project, key) for key in project.checked_files()]
        del project
        assert scans() <= before
    finally:
        gc.enable()
