"""What users stored with a release opens whole. Each text is as that release wrote or read it."""

import json

import pytest

FIRST_SETTINGS = """host = "claude"
alsoCheck = ["xcsh-17"]
chatPatterns = ["*.txt"]
[severity]
shadows = "off"
"""
FROM_INIT = 'host = "claude"\nalsoCheck = ["gemini"]\ncommandDirs = ["tools"]\n'
FIRST_FINDINGS = [
    {"path": path, "code": code, "fingerprint": fingerprint, "count": 1}
    for path, code, fingerprint in [
        (".claude/commands/a.md", "argument-mismatch", "2e67c27db3cf5230"),
        (".claude/commands/a.md", "shadows", "e3b0c44298fc1c14"),
        (".claude/commands/b.md", "shadows", "e3b0c44298fc1c14"),
        ("tools/a.md", "shadowed", "e3b0c44298fc1c14"),
        ("tools/b.md", "shadowed", "e3b0c44298fc1c14"),
    ]
]
FIRST_BASELINE = json.dumps({"version": 1, "findings": FIRST_FINDINGS})
IGNORING = "---\n# slash-lsp: ignore[argument-mismatch]\ndescription: d\n---\nFix $1\n"


def test_the_first_settings(box):
    view = box.write({".slash-lsp.toml": FIRST_SETTINGS}).view()
    settings = view.settings
    assert (settings.host, settings.also_check) == ("claude", ("xcsh-17",))
    assert (settings.chat_patterns, settings.severity) == (("*.txt",), {"shadows": "off"})
    assert view.warnings() == []


@pytest.mark.parametrize(("flags", "count"), [((), 5), (("--baseline", "b.json"), 0)])
def test_the_first_baseline_and_ignore_comment(box, cli, flags, count):
    box.write({".git/HEAD": "", ".slash-lsp.toml": FROM_INIT, "b.json": FIRST_BASELINE})
    box.write({".claude/commands/a.md": "Fix $1 now\n", ".claude/commands/b.md": IGNORING})
    box.write(dict.fromkeys(("tools/a.md", "tools/b.md"), "Do $ARGUMENTS\n"))
    assert len(json.loads(cli("check", "--format", "json", *flags).out)["diagnostics"]) == count
