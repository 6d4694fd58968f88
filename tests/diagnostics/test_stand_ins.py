"""Files that stand for another or repeat it, and files that only look like skills."""

import json

import pytest

HEADER = "---\nname: x\ndescription: d\n---\n"
STEPS = HEADER + "Read it.\nPlan it.\nBuild it.\nTest it.\n"
REPAIRED = "---\nname: y\ndescription: Use when: asked\n---\nGo."
KIT = {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'}
SKILL = "kit/skills/x/SKILL.md"
TARGET = "../skills/x/SKILL.md"


@pytest.fixture
def check(box, cli):
    def findings(files, *arguments):
        box.write(files)
        return json.loads(cli("check", "--format", "json", *arguments).out)["diagnostics"]

    return findings


def levels(found):
    return [(each["code"], each["severity"]) for each in found]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("kit/commands/x.md", "The model gets only the path. Remove this file"),
        ("kit/commands/go.md", "The model gets only the path. Either copy"),
        ("kit/agents/x.md", "The model gets only the path. Either copy"),
        (".claude/commands/x.md", "Remove this file"),
        (".claude/agents/x.md", "Claude Code does not follow it. Either restore the link"),
    ],
)
def test_a_flattened_link_is_the_only_finding(box, check, link, words):
    skill = f"{link.partition('/')[0]}/skills/x/SKILL.md"
    (finding,) = check({**KIT, skill: STEPS, link: TARGET})
    assert (finding["severity"], words in finding["message"]) == ("warning", True)
    assert box.marks(link) == [("not-loaded", TARGET)]


@pytest.mark.parametrize("text", ["../skills/gone/SKILL.md", f"Read {TARGET}", "Go."])
def test_any_other_short_command_still_shadows(check, text):
    found = check({**KIT, SKILL: STEPS, "kit/commands/x.md": text})
    assert ("shadowed", "warning") in levels(found)
    assert not any("symbolic" in each["message"] for each in found)


def test_flattened_links_are_folded(box, cli):
    box.write({**KIT, SKILL: STEPS, **{f"kit/agents/{name}.md": TARGET for name in "abcde"}})
    assert cli("check").out.count("[not-loaded]") == 1


@pytest.mark.parametrize(
    ("outer", "arguments", "expected"),
    [
        ("skills/x", (), []),
        ("kit/skills/x", (), []),
        (".claude/skills/x", (), []),
        ("skills/x", ("--host", "pi"), ["portability", "frontmatter-syntax"]),
        ("collection", (), ["frontmatter-syntax"]),
    ],
)
def test_a_skill_file_inside_a_skill_is_a_page(check, outer, arguments, expected):
    files = {**KIT, f"{outer}/SKILL.md": STEPS, f"{outer}/y/SKILL.md": REPAIRED}
    assert [each["code"] for each in check(files, *arguments)] == expected


def test_such_a_page_keeps_its_broken_links(check):
    page = HEADER + "Read [the steps](references/gone.md)."
    found = check({"skills/x/SKILL.md": STEPS, "skills/x/y/SKILL.md": page})
    assert levels(found) == [("broken-link", "warning")]


@pytest.mark.parametrize(("folder", "severity"), [("kit/y", "hint"), ("more/y", "warning")])
def test_nothing_repairs_a_skill_that_its_plugin_leaves_out(check, folder, severity):
    (finding,) = check({**KIT, f"{folder}/SKILL.md": REPAIRED})
    assert finding["severity"] == severity
    assert ("repairs" in finding["message"]) == (severity == "warning")


def test_a_folder_named_like_a_skills_file_is_none(check):
    assert check({SKILL: STEPS, "app/SKILL.md/route.ts": ""}) == []


@pytest.mark.parametrize(("text", "severity"), [(STEPS, "hint"), (HEADER + "Wait.", "warning")])
def test_a_second_skill_of_one_name(check, text, severity):
    folder = "a-long-name-" * 5 + "end"
    (finding,) = check({**KIT, SKILL: STEPS + "Ship it.", f"kit/skills/{folder}/SKILL.md": text})
    assert finding["severity"] == severity
    assert f"Call it as `/kit:{folder}`" in finding["message"]


@pytest.mark.parametrize(("text", "severity"), [(STEPS, "hint"), (HEADER + "Wait.", "warning")])
def test_a_skill_beside_the_only_one_that_loads(check, text, severity):
    found = check({**KIT, "kit/skills/SKILL.md": STEPS, SKILL: text})
    assert levels(found) == [("not-loaded", severity)]


@pytest.mark.parametrize(("target", "severity"), [(TARGET, "hint"), ("../y.md", "warning")])
def test_a_link_that_is_not_followed_is_named(check, target, severity):
    link = {"kit/agents/helper.md": {"symlink": target}}
    (finding,) = check({**KIT, SKILL: STEPS, "kit/y.md": STEPS, **link})
    assert finding["severity"] == severity
    assert finding["message"].startswith("As kit/agents/helper.md: ")


def test_a_link_does_not_speak_for_a_skill_whose_manifest_fails(box):
    manifest = {"kit/.claude-plugin/plugin.json": '{"name": "kit", "keywords": 1}'}
    box.write({**manifest, SKILL: STEPS, "kit/commands/x.md": {"symlink": TARGET}})
    assert box.problems(SKILL) == []


@pytest.mark.parametrize(
    ("ignored", "packed", "findings"),
    [("out/", "out/", 0), ("tmp/", "out/", 1), ("out/", "bin", 1)],
)
def test_a_manifest_may_name_what_a_build_makes(check, ignored, packed, findings):
    files = {
        ".git/HEAD": "",
        ".gitignore": ignored,
        "kit/package.json": json.dumps({"files": [packed]}),
        "kit/.codex-plugin/plugin.json": '{"name": "kit", "skills": "./out/"}',
    }
    assert levels(check(files)) == [("plugin-manifest", "warning")] * findings


@pytest.mark.parametrize(("folder", "findings"), [("_legacy", 0), ("legacy", 1)])
def test_a_marked_legacy_folder_is_an_archive(check, folder, findings):
    assert len(check({SKILL: STEPS, f"{folder}/web/y/SKILL.md": REPAIRED})) == findings


@pytest.mark.parametrize(("name", "severity"), [("index.md", "hint"), ("SKILL.md", "error")])
def test_too_many_paths_fail_only_the_skill_itself(check, name, severity):
    links = "".join(f"[a](references/{number}.md)\n" for number in range(2001))
    files = {"skills/x/SKILL.md": HEADER + "Search index.md.", f"skills/x/{name}": HEADER + links}
    assert levels(check(files)) == [("limit", severity)]
