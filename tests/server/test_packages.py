import json

from lsprotocol import types

from tests.server.editor import CHAT, eventually

MANIFEST, A, B = "kit/.claude-plugin/plugin.json", "kit/commands/a.md", "kit/commands/b.md"
SKILL = "---\nname: s\ndescription: Does s\n---\nDo s"
KIT = {MANIFEST: '{"name": "kit"}', A: "Then run `/kit:b`.", B: "In ${CLAUDE_PLUGIN_ROOT}"}


async def test_a_plugins_files_have_every_feature(box, editor):
    box.write(KIT | {"kit/README.md": "Try `/kit:b`."})
    await editor.start()
    place = editor.open(A, "Then run `/kit:‸b`.")
    hover = await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)
    assert f"In {box.path('kit')}" in hover.contents.value
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)
    assert [item.label for item in found.items] == ["/kit:a", "/kit:b"]
    (target,) = await editor.ask(types.TEXT_DOCUMENT_DEFINITION, **place)
    assert target.uri == editor.uri(B)
    rename = await editor.ask(types.TEXT_DOCUMENT_RENAME, new_name="c", **place)
    *edits, move = rename.document_changes
    assert {edit.text_document.uri for edit in edits} == {
        editor.uri(A),
        editor.uri("kit/README.md"),
    }
    assert move.new_uri == editor.uri("kit/commands/c.md")
    assert await editor.ask(types.TEXT_DOCUMENT_HOVER, **editor.open("kit/README.md", "`/kit:‸b`"))
    assert await editor.text_of("/kit:b") == "/kit:b"


async def test_a_manifest_is_checked_as_it_is_typed_and_its_files_are_watched(box, editor):
    box.write(KIT)
    await editor.start()
    editor.open(MANIFEST, language="json")
    editor.change(MANIFEST, '{"name": "kit", "skills": "skills"}')
    await editor.diagnostics(MANIFEST, "plugin-manifest")
    editor.change(MANIFEST, KIT[MANIFEST])
    box.remove(B)
    await editor.diagnostics(A, "dead-reference")


async def test_hooks_follow_the_buffer_and_their_scripts(box, editor):
    name = "kit/hooks/hooks.json"
    hook = {"type": "command", "command": 'sh "${CLAUDE_PLUGIN_ROOT}/a.sh"'}
    text = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
    box.write(KIT | {name: text})
    await editor.start()
    place = editor.open(name, text.replace("Stop", "St‸op"), language="json")
    await editor.diagnostics(name, "broken-hook")
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **place)
    assert "SessionStart" in [item.label for item in found.items]
    box.write({"kit/a.sh": ""})
    await editor.diagnostics(name)
    editor.change(name, text.replace("Stop", "Stpo"))
    await editor.diagnostics(name, "broken-hook")


async def test_a_copy_is_checked_once_it_is_opened(box, editor):
    copy = "kit/docs/ja/skills/s/SKILL.md"
    box.write(KIT | {"kit/skills/s/SKILL.md": SKILL, copy: f"{SKILL} for $5 per month"})
    await editor.start()
    editor.open(copy)
    await editor.diagnostics(copy, "literal-dollar")


async def places(editor, count, **options):
    """Return a listing once the walk has found so many packages, and each one's rows."""
    request = {"packages": True, "details": True, "all": True, **options}

    async def complete_listing():
        listing = await editor.run("slash.list", request)
        return len(listing["packages"]) >= count and listing

    listing = await eventually(complete_listing)
    return listing, {
        (place["kind"], place["name"], place["directory"]): {
            (row["host"], row["kind"], row["typed"], row["label"], row["status"])
            for row in place["commands"]
        }
        for place in listing["packages"]
    }


async def test_a_listing_has_the_packages_whichever_file_is_asked_about(box, editor):
    box.write(
        {
            MANIFEST: KIT[MANIFEST],
            "kit/.codex-plugin/plugin.json": '{"name": "kit"}',
            "kit/commands/git/sync.md": "Sync",
            "kit/skills/s/SKILL.md": SKILL,
            "kit/agents/critic.md": "---\nname: critic\ndescription: Judges\n---\nJudge",
            "loose/s/SKILL.md": SKILL,
            "app/.gemini/commands/go.toml": 'prompt = "Go"',
            "app/.gemini/commands/bad.toml": "prompt =",
            ".xcsh/commands/own.md": "Own",
        }
    )
    await editor.start()
    listing, found = await places(editor, 3)
    assert found == {
        ("package", "kit", "kit"): {
            ("claude", "file", "/kit:git:sync", "sync", "active"),
            ("claude", "skill", "/kit:s", "s", "active"),
            ("claude", "agent", "kit:critic", "critic", "active"),
            ("codex", "skill", "$kit:s", "s", "active"),
        },
        ("skills", "loose", "loose"): {("claude", "skill", "/s", "/s", "active")},
        ("project", "app", "app"): {
            ("gemini", "file", "/go", "/go", "active"),
            ("gemini", "file", "/bad", "/bad", "not-loaded"),
        },
    }
    assert "/own" in [row["label"] for row in listing["commands"]]
    assert (await places(editor, 3, uri=editor.uri("kit/skills/s/SKILL.md")))[0] == listing
    _, running = await places(editor, 3, all=False)
    assert {row[2] for row in running["project", "app", "app"]} == {"/go"}
    assert "packages" not in await editor.run("slash.list", {"details": True})


async def test_a_listing_tells_apart_a_marketplaces_plugins_and_those_of_one_name(box, editor):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
    plugins = [{"name": "kit", "source": "./kit", "hooks": hooks}, {"name": "top", "source": "./"}]
    market = {"name": "m", "owner": {"name": "o"}, "plugins": plugins}
    box.write(KIT | {f"old/{name}": text for name, text in KIT.items()})
    box.write({".claude-plugin/marketplace.json": json.dumps(market), "commands/t.md": "T"})
    await editor.start()
    listing, found = await places(editor, 3, uri=editor.uri(""))
    assert {place: {row[3] for row in rows} for place, rows in found.items()} == {
        ("package", "top", "."): {"t"},
        ("package", "kit", "kit"): {"a", "b", "Stop"},
        ("package", "kit", "old/kit"): {"a", "b"},
    }
    assert not any(row["package"] for row in listing["commands"])


async def test_a_listing_names_a_skill_at_the_root_after_the_folder(box, editor):
    box.write({"SKILL.md": SKILL})
    await editor.start()
    assert list((await places(editor, 1))[1]) == [("skills", "project", ".")]


async def test_nothing_waits_for_the_walk(box, editor):
    box.write(KIT | {".xcsh/commands/own.md": "Own", "skills/s/SKILL.md": "[x](gone.md)"})
    await editor.start(backend="gated_walk")
    found = await editor.ask(types.TEXT_DOCUMENT_COMPLETION, **editor.open(CHAT, "/ow"))
    assert found.items[0].label == "/own"
    editor.open(A, "Run `/kit:gone`.")
    await editor.diagnostics(A, "dead-reference")
    box.path("/gate").touch()
    await editor.diagnostics("skills/s/SKILL.md", "broken-link")


async def test_findings_in_bundled_markdown_stay_live(box, editor):
    skill, guide = ".claude/skills/s/SKILL.md", ".claude/skills/s/references/guide.md"
    header = "---\nname: s\ndescription: Does s.\n---\n"
    box.write({skill: f"{header}Read `references/guide.md`.", guide: "[More](more.md)"})
    await editor.start()
    await editor.diagnostics(guide, "broken-link")
    box.write({".claude/skills/s/references/more.md": "More"})
    await editor.diagnostics(guide)
    editor.open(guide)
    editor.change(guide, "[Less](less.md)")
    await editor.diagnostics(guide, "broken-link")
    editor.open(skill)
    editor.change(skill, f"{header}Read nothing.")
    await editor.diagnostics(guide)
