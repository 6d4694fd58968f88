import json

import pytest

SETTINGS = ".claude/settings.json"
SKILL = ".claude/skills/a/SKILL.md"


@pytest.fixture(autouse=True)
def _claude(box):
    box.host = "claude"


def skill(description, *keys):
    return "\n".join(("---", f"description: {description}", *keys, "---", "Text."))


def listing(box, model=None):
    return box.view().catalog.skill_listing(model)


def test_each_state_has_its_reason(box):
    skills = {
        "a": skill("A"),
        "b": skill("x" * 1600),
        "c": skill("x" * 900),
        "d": skill("D"),
        "e": skill("E", "disable-model-invocation: true"),
        "f": skill("F", "paths: src"),
    }
    box.write({f".claude/skills/{name}/SKILL.md": text for name, text in skills.items()})
    box.write({SETTINGS: '{"skillOverrides": {"d": "name-only"}}'})
    entries = listing(box, "claude-haiku-4-5").entries
    assert [(one.state, one.size, one.missing) for one in entries] == [
        ("full", 6, 0),
        ("cut", 1541, 0),
        ("name-only", 3, 902),
        ("name-only", 3, 0),
        ("hidden", 0, 0),
        ("hidden", 0, 0),
    ]
    causes = ("1,536", "budget", "skillOverrides", "disable-model-invocation", "paths")
    assert all(cause in one.reason for cause, one in zip(causes, entries[1:], strict=True))


@pytest.mark.parametrize(("short_by", "squeezed"), [(0, 0), (1, 1)])
def test_the_excess_is_exactly_what_must_go(box, short_by, squeezed):
    box.write({SKILL: skill("x" * 1200), ".claude/commands/b.md": skill("x" * 1200)})
    excess = listing(box, "claude-sonnet-4-5").excess
    box.write({SKILL: skill("x" * (1200 - excess + short_by))})
    after = listing(box, "claude-sonnet-4-5")
    assert (after.excess, len(after.squeezed)) == (short_by, squeezed)


@pytest.mark.parametrize(
    ("settings", "model", "budget"),
    [
        ({}, "claude-opus-5-6", 30_000),
        ({"model": "Sonnet"}, "claude-sonnet-5-6", 30_000),
        ({"model": "claude-opus-4-6"}, "claude-opus-4-6", 8_000),
        ({"model": "claude-opus-4-6[1m]"}, "claude-opus-4-6[1m]", 40_000),
        ({"model": "claude-opus-4-1"}, "claude-opus-5-6", 30_000),
        ({"model": "opus", "env": {"ANTHROPIC_MODEL": "haiku"}}, "claude-haiku-5-5", 30_000),
        ({"skillListingBudgetFraction": 0.02, "env": {}}, "claude-opus-5-6", 60_000),
        ({"skillListingBudgetFraction": 0.02, "env": []}, "claude-opus-5-6", 30_000),
        ({"model": "haiku", "skillListingMaxDescChars": "9"}, "claude-opus-5-6", 30_000),
    ],
)
def test_the_model_decides_the_budget(box, settings, model, budget):
    box.write({SKILL: skill("A"), SETTINGS: json.dumps(settings)})
    assert (listing(box).model, listing(box).budget) == (model, budget)


def test_an_unknown_model_says_its_budget(box):
    box.write({SKILL: skill("A")})
    assert listing(box, "x").notes == ("Claude Code does not know `x`, and gives it 30,000.",)


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        (skill("x234567890"), []),
        (skill("123456789AB"), ["AB"]),
        (skill("<<1AB"), ["AB"]),
        (skill("x234", "when_to_use: 89AB"), ["AB"]),
        (skill("123456789AB", "disable-model-invocation: true"), []),
    ],
)
def test_a_cut_is_marked_where_it_falls(box, text, lost):
    box.write({SKILL: text, SETTINGS: '{"skillListingMaxDescChars": 10}'})
    assert [mark for code, mark in box.marks(SKILL) if code == "frontmatter-value"] == lost
