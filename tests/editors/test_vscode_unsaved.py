"""Renaming a Claude Code skill in real VS Code, with its settings and script unsaved."""

import json
import os

from playwright.sync_api import expect

from tests.editors.servers import SERVER
from tests.editors.vscode import launch, text_of, wait_for
from tests.sandbox import Sandbox


def test_a_rename_lands_right_in_unsaved_files_that_are_not_attached(tmp_path):
    skill, settings = ".claude/skills/deploy", ".claude/settings.json"
    rules = json.dumps(
        {"permissions": {"allow": ["Bash(git status:*)", "Skill(deploy)"]}}, indent=1
    )
    script = f"echo starting the long job\ncat {skill}/notes.txt\n"
    box = Sandbox(tmp_path).write(
        {
            ".slash-lsp.toml": 'host = "claude"',
            f"{skill}/SKILL.md": "Deploy",
            f"{skill}/run.sh": script,
            settings: rules,
            "notes.md": "/deploy\n",
            "~/.local/bin/slash-lsp": {"symlink": SERVER},
        }
    )
    with launch(box, path=os.defpath, trusted=True) as code:
        expect(code.host).to_have_text("Slash: claude")
        # The second round shows that the first leaves the server no stale copy.
        for added, (old, new) in enumerate([("deploy", "rollout"), ("rollout", "ship")], 1):
            for unsaved in (settings, f".claude/skills/{old}/run.sh"):
                code.open(unsaved)
                code.keyboard.insert_text("\n")
            code.open("notes.md")
            code.keyboard.press("ArrowRight")
            name = code.page.locator(".rename-box input:focus")
            code.retry(lambda: code.keyboard.press("F2"), name)
            name.fill(new)
            code.keyboard.press("Enter")
            wait_for(box.path(f".claude/skills/{new}").exists, "the folder to move")
            expect(text_of(code.editor)).to_have_text(f"/{new}")
            code.open(f".claude/skills/{new}/run.sh")
            expect(text_of(code.editor)).to_contain_text(new)
            code.keyboard.press("Control+s")  # VS Code saves the edited files, but not a moved one.
            for file, text in ((settings, rules), (f".claude/skills/{new}/run.sh", script)):
                path, expected = box.path(file), "\n" * added + text.replace("deploy", new)
                wait_for(lambda p=path, n=new: n in p.read_text(), file)
                assert path.read_text() == expected
