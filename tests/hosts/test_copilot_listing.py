import json

import pytest

from slash_lsp.pipeline.verdict import is_skill_for_model

SETTINGS = ".vscode/settings.json"
WITH_TOOL = {SETTINGS: json.dumps({"github.copilot.chat.skillTool.enabled": True})}


@pytest.fixture(autouse=True)
def copilot(box):
    box.host = "copilot"


def skill(name, description, key=""):
    return {
        f".github/skills/{name}/SKILL.md": f"---\ndescription: {description}\n{key}\n---\nDo.\n"
    }


def many(count, description, name="s"):
    return {
        path: text
        for at in range(count)
        for path, text in skill(f"{name}{at:03}", description).items()
    }


def listing_of(box, files):
    box.write(files)
    return box.view().catalog.skill_listing(None)


@pytest.mark.parametrize(
    ("files", "state", "reason"),
    [
        (skill("a", "d" * 1024), "full", ""),
        (skill("a", "d" * 1025), "cut", "1,024"),
        (skill("a", "Use <b>"), "cut", "`<`"),
        (skill("a", "D", "disable-model-invocation: true"), "hidden", "disable-model-invocation"),
        (skill("a", ""), "hidden", "no `description`"),
        (skill("k8s-troubleshoot", "D"), "hidden", "ends in `troubleshoot`"),
    ],
)
def test_state_and_reason_agree_with_the_verdict(box, files, state, reason):
    (listed,) = listing_of(box, files).entries
    assert (listed.state, listed.missing) == (state, 0)
    assert reason in listed.reason if reason else listed.reason is None
    assert is_skill_for_model(listed.entry) == (state != "hidden")


def test_a_setting_hides_every_skill(box):
    listing = listing_of(box, skill("a", "D") | {SETTINGS: '{"chat.useAgentSkills": false}'})
    assert [(one.state, one.reason) for one in listing.entries] == [
        ("hidden", "`chat.useAgentSkills` is off.")
    ]
    assert listing.used == 0


def test_by_default_everything_is_listed(box):
    listing = listing_of(box, many(20, "d" * 1000))
    assert (listing.budget, listing.excess, listing.squeezed) == (None, 0, [])
    assert listing.bundled == 3002
    assert listing.used == len(listing.text) - len("<skills>\n</skills>") + 3002


def test_shortening_by_the_excess_is_just_enough(box):
    (probe,) = listing_of(box, skill("s000", "d") | WITH_TOOL).entries
    description = "d" * (1001 - probe.size)  # Each entry then takes 1,000.
    listing = listing_of(box, many(15, description) | skill("s000", description + "d" * 7))
    assert (listing.excess, listing.used, listing.bundled) == (7, 14_007, 0)
    assert [(one.state, one.size, one.missing) for one in listing.squeezed] == [
        ("name-only", 4, 996)
    ]
    assert listing_of(box, skill("s000", description + "d")).excess == 1
    listing = listing_of(box, skill("s000", description))
    assert (listing.excess, listing.squeezed, listing.used) == (0, [], 15_000)


def test_names_have_a_budget_of_their_own(box):
    listing = listing_of(box, many(130, "d" * 1000, "n" * 45) | WITH_TOOL)
    states = [one.state for one in listing.entries]
    assert states == sorted(states)
    assert states.count("name-only") == 100
    assert listing.text.endswith(f"... and {states.count('omitted') + 4} more\n</skills>")


@pytest.mark.parametrize(
    ("files", "marked"),
    [
        (skill("a", "d" * 1024), []),
        (skill("a", "d" * 1024 + "lost"), ["lost"]),
        (skill("a", "d<b>" + "d" * 1023 + "lost"), ["lost"]),
        (skill("a", "d" * 1024 + "<b>"), []),
        (skill("a", "|\n  " + "d" * 1024), []),
        (skill("a", ">\n  " + "d" * 1000 + "\n  " + "é" * 21 + "😀lost"), ["lost"]),
        (skill("a", "d" * 1025, "disable-model-invocation: true"), []),
        (skill("a", "For < 5 ms or > 9 ms"), ["< 5 ms or >"]),
        (skill("a", "Use <b>it</b> on <file name>"), []),
        (skill("a", "D", "disable-model-invocation: True"), ["True"]),
        (skill("troubleshoot", "D", "name: troubleshoot"), ["troubleshoot"]),
        (skill("troubleshoot", "D", "disable-model-invocation: true"), []),
        (
            {".github/prompts/troubleshoot.prompt.md": f"---\ndescription: {'d' * 1025}\n---\nDo."},
            [],
        ),
    ],
)
def test_what_the_model_loses_is_marked(box, files, marked):
    box.write(files)
    ((path, text),) = files.items()
    found = [one for one in box.problems(path) if one.code == "frontmatter-value"]
    assert [one.span.of(text) for one in found] == marked
