import json

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.project import queries

MARKET, MANIFEST = ".claude-plugin/marketplace.json", "kit/.claude-plugin/plugin.json"
CODEX = "kit/.codex-plugin/plugin.json"
PRICE = "---\nname: s\ndescription: d\n---\nIt costs $5 per month."


def market(**entry):
    plugins = [{"name": "kit", "source": "./kit"} | entry]
    return json.dumps({"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins})


def manifest(**keys):
    return json.dumps({"name": "kit"} | keys)


KIT = {MARKET: market(), MANIFEST: manifest(), "kit/commands/a.md": "A $ARGUMENTS"}


def report(box, cli, *arguments):
    found = json.loads(cli("check", "--format", "json", *arguments).out)
    return found["checked"], [
        (box.short(d["path"]), d["code"], d["host"]) for d in found["diagnostics"]
    ]


def installed(cli, *arguments):
    listing = json.loads(cli("list", "--json", "--installed", *arguments).out)
    return [command["name"] for command in listing["commands"] if command["path"]]


def test_each_manifest_selects_its_host_whatever_is_set(box, cli):
    box.write(
        {
            ".slash-lsp.toml": 'host = "opencode"',
            MANIFEST: manifest(),
            CODEX: manifest(),
            "kit/skills/s/SKILL.md": "It costs $5 per month.",
            "ext/gemini-extension.json": manifest(version="1"),
            "ext/commands/a.toml": "prompt = '$ARGUMENTS'",
        }
    )
    assert report(box, cli) == (
        2,
        [
            ("ext/commands/a.toml", "not-replaced", "gemini"),
            ("kit/skills/s/SKILL.md", "frontmatter-value", "codex"),
            ("kit/skills/s/SKILL.md", "literal-dollar", "claude"),
        ],
    )
    assert "Hosts: claude, codex, gemini. Found 2 packages." in cli("check").out


def test_loose_skills_follow_the_host_or_else_claude_and_never_shadow_each_other(box, cli):
    names = ["SKILL.md", "a/s/SKILL.md", "b/s/SKILL.md", "b/t/SKILL.md"]
    box.write(dict.fromkeys(names, PRICE))
    assert report(box, cli) == (4, [(name, "literal-dollar", "claude") for name in names])
    assert report(box, cli, "--host", "xcsh", "a") == (1, [])


def test_the_walk_skips_what_is_ignored_or_installed(box, cli):
    skipped = ["node_modules/x", "env/lib/x", "build/x", "sub/tmp/x"]
    box.write({f"{folder}/SKILL.md": PRICE for folder in (*skipped, "sub/x")})
    box.write(
        {
            "env/pyvenv.cfg": "",
            ".gitignore": "build/",
            "sub/.gitignore": "tmp",
            "loop": {"symlink": "."},
        }
    )
    assert report(box, cli) == (1, [("sub/x/SKILL.md", "literal-dollar", "claude")])


def test_home_is_not_searched(box, cli):
    box.write({"~/src/x/SKILL.md": PRICE})
    assert report(box, cli, "--cwd", str(box.home)) == (0, [])


def test_a_package_is_tried_only_with_installed(box, cli):
    box.write(KIT | {"~/.claude/commands/mine.md": "Mine"})
    assert cli("expand", "--installed", "/kit:a x").out == "A x\n"
    assert cli("expand", "--host", "claude", "/kit:a x").out == "/kit:a x\n"
    assert (installed(cli), installed(cli, "--no-home")) == (["mine", "kit:a"], ["kit:a"])
    assert "kit/commands/a.md (via plugin kit)" in cli("explain", "--installed", "kit:a").out
    assert (
        "no package with commands for Gemini CLI"
        in cli("list", "--installed", "--host", "gemini").err
    )


@pytest.mark.parametrize(
    ("files", "name", "severity", "marked", "fixed"),
    [
        ({MANIFEST: manifest(agents=["a.md"])}, MANIFEST, "error", '"a.md"', '"./a.md"'),
        ({MANIFEST: manifest(version=1)}, MANIFEST, "error", "1", None),
        ({MANIFEST: manifest(name="my kit")}, MANIFEST, "error", '"my kit"', None),
        ({MANIFEST: manifest(hooks=1)}, MANIFEST, "error", "1", None),
        ({MANIFEST: manifest(dependencies=["gone"])}, MANIFEST, "error", '"gone"', None),
        ({MANIFEST: manifest(skills=["./gone"])}, MANIFEST, "warning", '"./gone"', None),
        (
            {MANIFEST: manifest(skills="./../out"), "out/x": ""},
            MANIFEST,
            "warning",
            '"./../out"',
            None,
        ),
        ({MARKET: market(source="kit")}, MARKET, "error", '"kit"', '"./kit"'),
        ({MARKET: market(author="Me")}, MARKET, "error", '"Me"', None),
        ({MARKET: market(strict=False, skills=[])}, MARKET, "error", "false", None),
    ],
)
def test_a_manifests_fault_is_marked_and_says_whether_the_plugin_loads(
    box, cli, files, name, severity, marked, fixed
):
    (problem,) = box.write(KIT | files).problems(name)
    text = box.path(name).read_text()
    assert (problem.code, problem.severity, problem.span.of(text)) == (
        "plugin-manifest",
        severity,
        marked,
    )
    assert [edit.text for fix in problem.fixes for edit in fix.edits] == ([fixed] if fixed else [])
    assert installed(cli) == ([] if severity == "error" else ["kit:a"])


def test_a_plugin_that_fails_still_has_its_files_checked(box, cli):
    box.write(KIT | {MANIFEST: "{", "kit/commands/a.md": "!`make`"})
    assert [code for _, code, _ in report(box, cli)[1]] == ["plugin-manifest", "shell-refused"]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({MANIFEST: manifest(commands=[])}, "kit/commands/a.md"),
        ({"kit/skills/s/skill.md": ""}, "kit/skills/s/skill.md"),
        ({"kit/.claude-plugin/skills/s/SKILL.md": ""}, "kit/.claude-plugin/skills/s/SKILL.md"),
        ({"kit/skills/SKILL.md": "", "kit/skills/s/SKILL.md": ""}, "kit/skills/s/SKILL.md"),
        ({"kit/SKILL.md": "", "kit/skills/s/SKILL.md": ""}, "kit/SKILL.md"),
    ],
)
def test_what_a_plugin_does_not_load(box, cli, files, name):
    assert report(box.write(KIT | files), cli)[1] == [(name, "not-loaded", "claude")]


def test_a_command_inside_a_manifest_is_checked_and_fixed_as_json(box):
    text = manifest(
        commands={"hi": {"content": "It costs $5.\n!`make`", "allowedTools": ["Bash(make)"]}}
    )
    (problem,) = box.write({MANIFEST: text}).problems(MANIFEST)
    box.write({MANIFEST: apply_edits(text, problem.fixes[0].edits)})
    view = box.view(is_installed=True)
    assert queries.preview(view, "/kit:hi 0 1 2 3 4 5").text.startswith("It costs $5.\n")


def test_the_authors_own_permissions_do_not_cover_a_package(box):
    box.write(
        KIT
        | {
            "kit/commands/a.md": "!`make`",
            "~/.claude/settings.json": '{"permissions": {"allow": ["Bash"]}}',
        }
    )
    assert box.marks("kit/commands/a.md") == [("shell-refused", "!`make`")]


def test_a_packages_file_is_fixed_by_its_own_hosts_rules(box, cli):
    box.write(KIT | {"kit/commands/a.md": "---\ndescripton: d\n---\n${{ a.b }}"})
    cli("check", "--fix")
    assert box.path("kit/commands/a.md").read_text() == "---\ndescription: d\n---\n${{ a.b }}"


def test_a_bare_folder_is_named_or_proposed(box, cli):
    box.write(
        {
            "tools/a.md": "Do $ARGUMENTS @src/x.py",
            "tools/b.md": "$ARGUMENTS for $5",
            "docs/a.md": "A",
            "docs/b.md": "B",
        }
    )
    expected = (2, [("tools/b.md", "literal-dollar", "claude")])
    assert report(box, cli, "--host", "claude", "--commands", "tools") == expected
    assert cli("check", "--commands", "nowhere").status == 2
    assert "tools" in cli("init").out
    assert (report(box, cli), cli("expand", "/a x").out) == (expected, "Do x @src/x.py\n")


def test_never_green_on_nothing(box, cli):
    run = cli("check")
    assert (run.status, "no problems" in run.out) == (0, False)
    assert all(
        word in run.out
        for word in ("Found no", ".xcsh/commands", ".claude/commands", "`commandDirs`")
    )
    assert cli("check", "--strict").status == 1
    assert "Found no" in cli("check", "--format", "github").err
    assert cli("check", "--strict", str(box.write({"app.py": ""}).path("app.py"))).status == 0


def claude_home(**keys):
    known = {"shop": {"source": {"source": "directory", "path": "{ROOT}/shop"}}}
    return {
        "~/.claude/plugins/known_marketplaces.json": json.dumps(known),
        "~/.claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}',
        f"/shop/{MARKET}": market(commands=["./more/b.md"]),
        f"/shop/{MANIFEST}": manifest(**keys),
        "/shop/kit/commands/a.md": "A",
        "/shop/kit/more/b.md": "B",
        "/shop/kit/SKILL.md": PRICE,
    }


def test_an_installed_plugin_is_read_by_the_same_rules(box, cli):
    box.write(claude_home(name="tools"))
    assert installed(cli, "--host", "claude") == ["tools:a", "tools:b", "tools:s"]
    box.write(claude_home(agents="a.md"))
    assert installed(cli, "--host", "claude") == []
    assert cli("check", "--host", "claude").status == 0


def test_a_linked_gemini_extension_needs_a_version(box):
    box.host = "gemini"
    link = '{"type": "link", "source": "{ROOT}/ext"}'
    box.write(
        {
            "~/.gemini/extensions/kit/.gemini-extension-install.json": link,
            "/ext/commands/a.toml": "prompt = 'A'",
        }
    )
    for keys, text in (({"version": "1"}, "A"), ({}, "/a")):
        assert box.write({"/ext/gemini-extension.json": manifest(**keys)}).expand("/a").text == text


def test_an_installed_codex_plugin_follows_its_manifest_and_converts_plain_commands(box, cli):
    root = "~/.codex/plugins/cache/shop/kit/1.0.0"
    box.write(
        {
            "~/.codex/config.toml": '[plugins."kit@shop"]\nenabled = true',
            f"{root}/.codex-plugin/plugin.json": manifest(skills="./extra"),
            f"{root}/extra/s/SKILL.md": PRICE,
            f"{root}/skills/t/SKILL.md": PRICE.replace("name: s", "name: t"),
            f"{root}/commands/My_Cmd.md": "---\ndescription: d\n---\nPlain",
            f"{root}/commands/b.md": "---\ndescription: d\n---\n$ARGUMENTS",
        }
    )
    assert installed(cli, "--host", "codex") == ["kit:s", "kit:source-command-my-cmd"]


def test_the_repository_stands_in_for_an_installed_copy(box, cli):
    box.write(claude_home() | KIT)
    assert installed(cli) == ["kit:a"]
    assert cli("expand", "--installed", "/kit:a x").out.strip() == "A x"


def test_a_valid_package_without_commands_passes_and_a_dot_is_no_path(box, cli):
    assert cli("check", "--strict", str(box.project)).status == 1
    box.write({MANIFEST: manifest(), "kit/.mcp.json": "{}"})
    run = cli("check", "--strict")
    assert (run.status, run.out.split(".")[0]) == (0, "Checked 1 manifest")


def test_each_host_of_a_package_keeps_to_its_own_files(box, cli):
    box.write(KIT | {"kit/gemini-extension.json": manifest(version="1")})
    box.write({"kit/commands/a.toml": "prompt = 'A'"})
    assert report(box, cli) == (2, [])


SOUND = "---\nname: s\ndescription: d\n---\nDo it."
SCHEMA = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}


def test_a_manifest_with_a_common_name_counts_by_its_content(box, cli):
    box.write(
        {
            "kit/plugin.json": manifest(version=1, **SCHEMA),
            "kit/skills/s/SKILL.md": SOUND,
            "pi/package.json": manifest(keywords=["pi-package"]),
            "pi/prompts/a.md": "A $1",
            "other/plugin.json": manifest(version=1),
            "other/package.json": manifest(bin={"pi": "pi.js"}),
            "other/prompts/b.md": "B",
        }
    )
    assert report(box, cli) == (2, [("kit/plugin.json", "plugin-manifest", "codex")])
    assert cli("expand", "--installed", "/a x").out == "A x\n"


@pytest.mark.parametrize(
    ("skills", "flagged"),
    [
        (["./skills", "node_modules/x/skills"], None),
        (["./skills", "!skills/s"], None),
        (["../../skills"], "package.json"),
        (["./skill/*"], "package.json"),
        ("./skills", "package.json"),
        ([], "skills/s/SKILL.md"),
    ],
)
def test_the_paths_of_a_pi_package(box, cli, skills, flagged):
    box.write({"package.json": manifest(pi={"skills": skills}), "skills/s/SKILL.md": SOUND})
    assert [name for name, *_ in report(box, cli)[1]] == [flagged] * bool(flagged)


def test_a_version_that_the_manifest_overrides(box):
    box.write(KIT | {MARKET: market(version="1.0"), MANIFEST: manifest(version="1.1")})
    (problem,) = box.problems(MARKET)
    box.write({MARKET: apply_edits(box.path(MARKET).read_text(), problem.fixes[0].edits)})
    assert (problem.severity, box.problems(MARKET)) == ("warning", [])


def test_a_fault_in_every_item_is_one_finding_with_one_fix(box):
    text = manifest(commands=[f"old/{n}.md" for n in range(20)], agents=[{}] * 5)
    paths, shapes = box.write(KIT | {MANIFEST: text}).problems(MANIFEST)
    assert "19 more" in paths.message
    assert "4 more" in shapes.message
    box.write({MANIFEST: apply_edits(text, paths.fixes[0].edits)})
    assert box.problems(MANIFEST)[0].message.startswith("`./old` does not exist")
    assert len(box.problems(MANIFEST)) == 2


@pytest.mark.parametrize("folder", ["kit/docs/ja/skills", "docs/ja", "kit/zh/skills", "tests/data"])
def test_a_copy_or_fixture_is_checked_only_when_named(box, cli, folder):
    copy = f"{folder}/s/SKILL.md"
    box.write(KIT | {"kit/skills/s/SKILL.md": SOUND, copy: PRICE})
    assert report(box, cli) == report(box, cli, ".") == (2, [])
    for named in (copy, folder):
        assert report(box, cli, named) == (1, [(copy, "literal-dollar", "claude")])


def test_retired_skills_are_checked_only_when_named(box, cli):
    retired, own = "skills-legacy/old/SKILL.md", "skills/legacy-skills/s/SKILL.md"
    box.write({retired: PRICE, own: PRICE})
    assert [name for name, *_ in report(box, cli)[1]] == [own]
    assert [name for name, *_ in report(box, cli, "skills-legacy")[1]] == [retired]


def test_an_example_in_the_docs_is_checked_only_when_named(box, cli):
    example, own = "docs/examples/skills/e/SKILL.md", "examples/s/SKILL.md"
    box.write({example: PRICE, own: PRICE})
    assert [name for name, *_ in report(box, cli)[1]] == [own]
    assert [name for name, *_ in report(box, cli, "docs/examples")[1]] == [example]


def test_a_fixture_package_is_left_alone_but_not_a_skill_about_tests(box, cli):
    own = ["docs/skills/s/SKILL.md", "skills/tests/t/SKILL.md"]
    box.write({f"tests/fixtures/{MANIFEST}": "{", "tests/a/.claude/commands/a.md": PRICE})
    box.write(dict.fromkeys(own, PRICE))
    assert [name for name, *_ in report(box, cli)[1]] == own


def test_a_skill_that_the_marketplace_leaves_out(box, cli):
    box.write({MARKET: market(source="./", skills=["./skills/s"])})
    box.write({"skills/s/SKILL.md": SOUND, "skills/new/SKILL.md": SOUND.replace(": s", ": new")})
    assert report(box, cli)[1] == [("skills/new/SKILL.md", "not-loaded", "claude")]


@pytest.mark.parametrize("value", [None, 1, {}, [[]], [None], ["\0"], ["a/" * 5000], ["{" * 500]])
def test_a_pi_packages_bad_value_stops_nothing_else(box, cli, value):
    pi = {"skills": value, "prompts": ["./prompts"]}
    box.write({"package.json": manifest(pi=pi), "prompts/a.md": "A"})
    checked, found = report(box, cli)
    assert (checked, {code for _, code, _ in found} - {"limit"}) == (1, {"plugin-manifest"})
