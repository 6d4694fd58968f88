import os
import sys

import pytest

from tests.sandbox import REGISTRY, registry
from tests.server.editor import eventually


@pytest.mark.parametrize("folder", [".xcsh/commands", "~/.claude/commands"])
async def test_a_folder_made_later_then_deleted_and_made_again(box, editor, folder):
    await editor.start()
    await editor.expands("/a", "/a")
    for round_ in ("one", "two", "three"):
        box.write({f"{folder}/a.md": round_})
        await editor.expands("/a", round_)
        box.write({f"{folder}/a.md": f"{round_} edited"})
        await editor.expands("/a", f"{round_} edited")
        box.remove(folder)
    await editor.expands("/a", "/a")


async def test_a_folder_swapped_for_another(box, editor):
    box.write({".xcsh/commands/a.md": "Old", "next/commands/a.md": "New"})
    await editor.start()
    await editor.expands("/a", "Old")
    box.move(".xcsh", "previous")
    box.move("next", ".xcsh")
    await editor.expands("/a", "New")
    box.write({".xcsh/commands/a.md": "Newer"})
    await editor.expands("/a", "Newer")


async def test_registries_plugins_ignore_files_and_settings(box, editor):
    box.write({"~/plugins/kit/commands/a.md": "Kit", ".codex/commands/a.md": "Codex"})
    await editor.start()
    for files, expected in [
        ({}, "Codex"),
        ({REGISTRY: registry(kit={})}, "Kit"),
        ({"~/plugins/kit/commands/a.md": "Kit 2"}, "Kit 2"),
        ({"~/.xcsh/agent/config.yml": "disabledProviders: [claude-plugins]"}, "Codex"),
        ({".gitignore": "a.md"}, "/a"),
        ({".codex/commands/.gitignore": "!a.md"}, "Codex"),
        ({".codex/commands/.gitignore": ""}, "/a"),
        ({".slash-lsp.toml": 'host = "xcsh-17"'}, "Codex"),
    ]:
        box.write(files)
        await editor.expands("/a", expected)


async def test_a_linked_file_changes_where_it_really_is(box, editor):
    box.write(
        {"/dotfiles/a.md": "One", ".xcsh/commands/a.md": {"symlink": box.path("/dotfiles/a.md")}}
    )
    await editor.start()
    for text in ("One", "Two", "Three"):
        box.write({"/dotfiles/a.md": text})
        await editor.expands("/a", text)


async def test_diagnostics_follow_a_change_to_another_file(box, editor):
    box.write({".claude/commands/a.md": "Project"})
    await editor.start()
    await eventually(lambda: editor.list_changes)
    box.write({"~/.claude/commands/a.md": "User"})
    await editor.diagnostics(".claude/commands/a.md", "shadowed")
    assert len(editor.list_changes) > 1
    box.remove("~/.claude/commands/a.md")
    await editor.diagnostics(".claude/commands/a.md")


async def test_diagnostics_follow_the_policy_beside_a_skill(box, editor):
    skill, policy = ".codex/skills/a/SKILL.md", ".codex/skills/a/agents/openai.yaml"
    header = "---\nname: a\ndescription: d\ndisable-model-invocation: true\n---\n"
    box.write({skill: header + "Text", ".slash-lsp.toml": 'host = "codex"'})
    await editor.start()
    await editor.diagnostics(skill, "frontmatter-value")
    for value, codes in (("false", []), ("true", ["frontmatter-value"]), ("false", [])):
        box.write({policy: f"policy: {{allow_implicit_invocation: {value}}}"})
        await editor.diagnostics(skill, *codes)
    box.remove(".codex/skills/a/agents")
    await editor.diagnostics(skill, "frontmatter-value")


async def test_a_deleted_file_loses_its_diagnostics(box, editor):
    box.write({".xcsh/commands/a.md": "{{"})
    await editor.start()
    await editor.diagnostics(".xcsh/commands/a.md", "template-syntax")
    box.remove(".xcsh/commands/a.md")
    await editor.diagnostics(".xcsh/commands/a.md")


async def test_a_file_that_is_filled_while_the_scan_that_found_it_runs(box, editor):
    """The scan is held, after it has read the empty file, until the write's event is in."""
    found = box.path("/found")
    box.write({".xcsh/commands/a.md": "A"})
    await editor.start(backend="scan_held_until_filled")
    await eventually(box.path("/live").exists)
    await editor.run("slash.refresh")  # Now only the new file's own event starts a scan.
    box.path(".xcsh/commands/b.md").open("x").close()
    await eventually(found.exists)
    box.write({".xcsh/commands/b.md": "Filled"})
    await editor.expands("/b", "Filled")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
async def test_a_name_that_is_not_utf8_does_not_end_the_watch(box, editor):
    box.write({".xcsh/commands/a.md": "One"})
    await editor.start()
    for text in ("Two", "Three", "Four"):
        box.write({os.fsdecode(b".xcsh/commands/caf\xe9.txt"): text, ".xcsh/commands/a.md": text})
        await editor.expands("/a", text)
    assert not editor.client.messages


async def test_an_edit_made_through_another_hard_link(box, editor):
    box.write({"/dotfiles/a.md": "One", ".xcsh/commands/b.md": "B"})
    os.link(box.path("/dotfiles/a.md"), box.path(".xcsh/commands/a.md"))
    await editor.start()
    await editor.expands("/b", "B")
    os.link(box.path(".xcsh/commands/b.md"), box.path("/dotfiles/b.md"))
    for text in ("Two", "Three", "Four"):
        for name in "ab":
            box.write({f"/dotfiles/{name}.md": text})
            await editor.expands(f"/{name}", text)


def relink(box, name, target):
    box.write({"/new-link": {"symlink": target}}).move("/new-link", name)


@pytest.mark.parametrize(
    ("link", "target", "turned", "ending"),
    [
        (".claude/commands/a.md", "/now/a/SKILL.md", "/now", ""),
        (".claude/commands/a.md", "/now.md", "/now.md", "/a/SKILL.md"),
        (".claude/skills/a", "/now/a", "/now", ""),
    ],
    ids=["a folder on the way", "a chain", "a linked folder"],
)
@pytest.mark.slow
async def test_an_intermediate_link_is_repointed(box, editor, link, target, turned, ending):
    box.write({f"/v{number}/a/SKILL.md": f"Version {number}" for number in range(4)})
    box.write({turned: {"symlink": f"v0{ending}"}, link: {"symlink": box.path(target)}})
    await editor.start(options={"host": "claude"})
    for number in range(4):
        relink(box, turned, f"v{number}{ending}")

        async def is_current(number=number):
            return (await editor.text_of("/a")).endswith(f"Version {number}")

        await eventually(is_current)


async def test_diagnostics_stay_when_a_path_leads_to_another_file(box, editor):
    name = ".xcsh/commands/a.md"
    box.write({"t.md": "It costs $40", "u.md": "{{", name: {"symlink": box.path("t.md")}})
    await editor.start()
    await editor.diagnostics(name, "literal-dollar")
    relink(box, name, box.path("u.md"))
    await editor.diagnostics(name, "template-syntax")
    await editor.run("slash.list")
    assert [found.code for found in editor.client.diagnostics[editor.uri(name)]] == [
        "template-syntax"
    ]


async def test_a_broken_link_to_settings_comes_and_goes(box, editor):
    await editor.start()
    for target in (".slash-lsp.toml", "nowhere"):
        box.write({".slash-lsp.toml": {"symlink": target}})
        await editor.diagnostics(".slash-lsp.toml", "settings")
        box.remove(".slash-lsp.toml")
        await editor.diagnostics(".slash-lsp.toml")


async def test_a_buffer_on_a_link_counts_while_its_target_goes_and_returns(box, editor):
    name = ".xcsh/commands/a.md"
    box.write({"t.md": "Saved", name: {"symlink": box.path("t.md")}})
    await editor.start()
    editor.open(name)
    for price, change in [
        (40, lambda: box.remove("t.md")),
        (50, lambda: box.write({"t.md": "Back"})),
    ]:
        editor.change(name, f"Unsaved {price}, and it costs $40")
        change()
        await editor.run("slash.refresh")
        assert (await editor.text_of("/a")).startswith(f"Unsaved {price}")
        await editor.diagnostics(name, "literal-dollar")
