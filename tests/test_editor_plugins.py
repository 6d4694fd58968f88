"""The editor plugins' sources agree with `slash-lsp --describe`. No editor is needed."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from slash_lsp.project.queries import describe_hosts
from slash_lsp.project.settings import SETTINGS_FILE

EDITORS = Path(__file__).parents[1] / "editors"
SOURCES = [
    EDITORS / "vscode/package.json",
    *sorted(EDITORS.glob("vscode/language/*.json")),
    *sorted(EDITORS.glob("vscode/src/**/*.ts")),
    *sorted(EDITORS.glob("nvim/**/*.lua")),
]


def host_knowledge_in(source):
    """Return the host names, project markers and parts of prompt-file globs in `source`."""
    description = describe_hosts()
    names = {name for host in description["hosts"] for name in host.values()}
    markers = set(description["projectMarkers"]) - {SETTINGS_FILE}
    globs = [glob.removeprefix("**/") for glob in description["promptFiles"]]
    literals = {part.strip("/") for glob in globs for part in re.split(r"[*?]|\[.*?\]", glob)}
    # A bare file extension says nothing about an agent.
    literals = {part for part in literals if not re.fullmatch(r"(\.\w+)?", part)}
    patterns = [
        *(rf"\b{re.escape(name)}\b" for name in names),
        *(rf"""["'`/]{re.escape(marker)}\b""" for marker in markers),
        *map(re.escape, {*globs, *literals}),
    ]
    unescaped = re.sub(r"[%\\](?=[.-])", "", source)
    return {found for each in patterns for found in re.findall(each, unescaped, re.IGNORECASE)}


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(EDITORS)))
def test_a_plugin_names_no_host_or_prompt_file(path):
    assert host_knowledge_in(path.read_text(encoding="utf-8")) == set()


@pytest.mark.parametrize(
    "source",
    ['"enum": ["codex"]', "{ '.agents' }", "'/editor/%.tmp[^/]*%.md$'", '"**/buffer.txt"'],
)
def test_a_hard_coded_list_would_be_found(source):
    assert host_knowledge_in(source)


def test_helix_covers_every_prompt_file(cli):
    configuration = tomllib.loads((EDITORS / "helix/languages.toml").read_text(encoding="utf-8"))
    served = {
        language["name"]: language.get("file-types", [])
        for language in configuration["language"]
        if "slash-lsp" in language["language-servers"]
    }
    assert "markdown" in served
    prompt_files = json.loads(cli("--describe").out)["promptFiles"]
    others = [glob for glob in prompt_files if not glob.endswith(".md")]
    assert others
    for glob in others:
        # Helix matches a relative glob at any depth.
        assert {"glob": glob.removeprefix("**/")} in served["slash-chat"]
