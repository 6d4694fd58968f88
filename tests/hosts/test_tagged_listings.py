"""The listing of skills on pi, OpenCode and Gemini CLI, which have no budget."""

import json

import pytest

from slash_lsp.pipeline.verdict import is_skill_for_model

PATH = ".agents/skills/go/SKILL.md"
SKILL = "---\nname: go\ndescription: Go \U0001f680\n---\nGo.\n"
MANUAL = SKILL.replace("name:", "disable-model-invocation: true\nname:")
BUILD = "---\npermission:\n  skill: deny\n---\nBuild.\n"


def rule(action):
    return {"opencode.json": json.dumps({"permission": {"skill": {"g?": action}}})}


def listing_of(box, host, files):
    box.host = host
    return box.write({PATH: SKILL} | files).view().catalog.skill_listing(None)


@pytest.mark.parametrize(
    ("host", "files"),
    [
        ("pi", {".pi/settings.json": '{"defaultTools": ["-read"]}'}),
        ("gemini", {PATH: MANUAL, ".gemini/settings.json": '{"skills": {"disabled": 3}}'}),
        ("opencode", {PATH: MANUAL} | rule("ask")),
        ("opencode", {"opencode.json": '{"permission": [1], "tools": 2, "default_agent": {}}'}),
    ],
)
def test_a_skill_is_listed_whole(box, host, files):
    listing = listing_of(box, host, files)
    [listed] = listing.entries
    frame = len("<available_skills>\n</available_skills>")
    # The rocket is two units to JavaScript.
    assert (listed.state, listed.size) == ("full", len(listing.text) + 1 - frame)
    assert listing.used == frame + listed.size + listing.bundled
    assert (listing.budget, listing.excess, listing.squeezed) == (None, 0, [])
    assert is_skill_for_model(listed.entry)


@pytest.mark.parametrize(
    ("host", "files", "cause"),
    [
        ("pi", {PATH: MANUAL}, "`disable-model-invocation: true`"),
        ("pi", {".pi/settings.json": '{"defaultTools": ["edit"]}'}, "`defaultTools`"),
        ("pi", {".pi/settings.json": '{"skills": ["!go"]}'}, "pattern in settings.json"),
        ("gemini", {".gemini/settings.json": '{"skills": {"disabled": ["GO"]}}'}, "disabled`"),
        ("gemini", {".gemini/settings.json": '{"skills": {"enabled": false}}'}, "enabled`"),
        ("opencode", rule("deny"), "`permission.skill`"),
        ("opencode", {"opencode.json": '{"tools": {"skill": false}}'}, "`tools`"),
        ("opencode", {".opencode/agents/build.md": BUILD}, "the agent `build`"),
        ("opencode", {PATH: "---\nname: go\n---\nGo.\n"}, "no `description`"),
    ],
)
def test_a_hidden_skill_names_the_cause(box, host, files, cause):
    listing = listing_of(box, host, files)
    [listed] = listing.entries
    assert (listed.state, listed.size) == ("hidden", 0)
    assert cause in listed.reason
    assert "<skill>" not in listing.text
    assert listed.entry.status == "not-loaded" or not is_skill_for_model(listed.entry)


@pytest.mark.parametrize(
    ("host", "path", "files", "advice"),
    [
        ("opencode", PATH, {}, "`permission.skill`"),
        ("opencode", PATH, rule("deny"), None),
        ("opencode", PATH, rule("ask"), None),
        ("gemini", ".gemini/skills/go/SKILL.md", {}, "`.gemini/commands`"),
        ("gemini", PATH, {}, None),
        ("pi", PATH, {}, None),
    ],
)
def test_an_ignored_key_says_what_does_its_job(box, host, path, files, advice):
    box.host = host
    messages = [problem.message for problem in box.write({path: MANUAL} | files).problems(path)]
    assert [advice in message for message in messages] == ([True] if advice else [])
