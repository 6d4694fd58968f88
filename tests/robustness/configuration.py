"""Manifests, baselines and settings: valid samples, and what must hold for any text in them."""

import json
import tempfile
from pathlib import Path

from slash_lsp.catalog.files import file_key
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.project import queries
from tests.robustness.properties import assert_inside, spans_of
from tests.sandbox import Sandbox

PLUGIN = {"name": "kit", "version": "1", "skills": ["./gone"], "commands": ["./commands"]}
MAPPED = {"x": {"content": "X $0", "allowedTools": ["Read"]}, "y": {"source": "./commands/a.md"}}
ENTRY = {"name": "kit", "source": "./kit", "commands": MAPPED, "dependencies": ["kit"]}
FINDING = {"path": "a", "code": "shadows", "fingerprint": "0", "count": 1}
SAMPLES = {
    "kit/.claude-plugin/plugin.json": PLUGIN,
    "kit/.codex-plugin/plugin.json": PLUGIN,
    "kit/gemini-extension.json": PLUGIN,
    ".claude-plugin/marketplace.json": {"name": "s", "owner": {"name": "S"}, "plugins": [ENTRY]},
    ".agents/plugins/marketplace.json": {"name": "s", "plugins": [ENTRY]},
    ".claude/settings.json": {"permissions": {"allow": ["Bash(ls)"]}, "enabledPlugins": {"a": 1}},
    "baseline.json": {"version": 1, "findings": [FINDING]},
}
SETTINGS = (
    'host = "claude"\nbaseline = "baseline.json"\nexclude = ["x/"]\n[ignore]\n"y" = ["shadows"]'
)
TEXTS = {name: json.dumps(value, indent=2) for name, value in SAMPLES.items()}
TEXTS[".slash-lsp.toml"] = SETTINGS
COMMANDS = {".claude/commands/good.md": "Fine", "kit/commands/a.md": "A"}


def check_configuration(name, content):
    """Return one file's problems, having checked that it stops no other command."""
    with tempfile.TemporaryDirectory() as root:
        box = Sandbox(Path(root)).write(TEXTS | COMMANDS | {name: content})
        box.host = "claude"
        snapshot = box.snapshot()
        assert [view.failures for view in snapshot.views if view.failures] == []
        assert queries.preview(snapshot.main, "/good").text == "Fine"
        found = {key: diagnose_file(snapshot, key) for key in snapshot.checked_files()}
        key = file_key(str(box.path(name)))
        assert_inside(snapshot.files[key].text, spans_of(found.get(key, [])))
        return found.get(key, [])
