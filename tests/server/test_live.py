"""What the server publishes equals a fresh `check`, though the client sends no file events."""

import json
import os
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from tests.server.editor import CHAT, eventually

SKILL = "---\nname: s\ndescription: Does it\n---\nRead [this](notes.md)."
# Each part comes and goes as a whole, with the folder or file that it is named by.
PARTS = {
    ".claude": {".claude/commands/a.md": "---\ndescripton: d\n---\nRead @docs/guide.md"},
    ".gemini": {".gemini/commands/g.toml": 'prompt = "Read @{docs/guide.md} for $ARGUMENTS"'},
    "docs": {"docs/guide.md": "Guide"},
    ".geminiignore": {".geminiignore": "guide.md"},
    "apps/web/.claude": {"apps/web/.claude/commands/w.md": "Read @src/gone.md"},
    "apps/api/.gemini": {"apps/api/.gemini/commands/b.toml": "prompt = "},
    "lib/deep/s": {"lib/deep/s/SKILL.md": SKILL},
    "lib/deep/s/notes.md": {"lib/deep/s/notes.md": "Notes"},
    "lib/.gitignore": {"lib/.gitignore": "deep"},
    "lib/kit/.claude-plugin": {"lib/kit/.claude-plugin/plugin.json": '{"name": "kit"}'},
    "lib/kit/commands": {"lib/kit/commands/k.md": "Then run `/kit:gone`."},
}


def toggle(box, name):
    if not all(box.path(file).exists() for file in PARTS[name]):
        box.write(PARTS[name])
    elif os.name == "nt" and box.path(name).is_dir():
        # Under wine a watched folder stays until its watch ends, so only the files go.
        for file in [path for path in box.path(name).rglob("*") if path.is_file()]:
            box.remove(box.short(file))
        shutil.rmtree(box.path(name), ignore_errors=True)
    else:
        box.remove(name)


@pytest.mark.parametrize(("seed", "backend"), [(1, None), (2, "without_events")])
async def test_a_sequence_of_changes(box, editor, cli, seed, backend):
    def published():
        everything = editor.client.diagnostics.items()
        return {(uri, d.code, d.message) for uri, found in everything for d in found}

    await editor.start(backend=backend)
    chance, codes = random.Random(seed), set()
    names = [*chance.sample(list(PARTS), len(PARTS)), *chance.choices(list(PARTS), k=9)]
    for name in names:
        toggle(box, name)
        report = json.loads(cli("check", "--format", "json").out)["diagnostics"]
        fresh = {(Path(f["path"]).as_uri(), f["code"], f["message"]) for f in report}
        with suppress(TimeoutError):
            await eventually(lambda fresh=fresh: published() == fresh)
        assert published() == fresh, name
        codes |= {code for _, code, _ in fresh}
    assert {"missing-file", "dead-reference"} <= codes


async def test_each_of_many_missing_files_is_followed(box, editor):
    names = [f".claude/commands/c{number}.md" for number in range(40)]
    for number, name in enumerate(names):
        box.write({name: " ".join(f"@docs/{number}-{each}.md" for each in range(10))})
    box.write({"docs/index.md": ""})
    await editor.start()
    for name in names:
        await editor.diagnostics(name, *["missing-file"] * 10)
    box.write({f"docs/{number}-0.md": "" for number in range(40)})
    for name in names:
        await editor.diagnostics(name, *["missing-file"] * 9)


async def test_a_message_follows_the_folder_that_it_may_mean(box, editor):
    box.write({".xcsh/commands/deploy.md": "Deploy"})
    await editor.start()
    editor.open(CHAT, "/deplo it")
    await editor.diagnostics(CHAT, "unknown-command")
    os.mkdir(box.path("deplo"))
    await editor.diagnostics(CHAT)
