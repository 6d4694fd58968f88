"""What the recorded listings of omp and xcsh cannot show: states, reasons and findings."""

import json

import pytest

from slash_lsp.pipeline.verdict import verdict_on

RELEASES = pytest.mark.parametrize("host", ["omp", "xcsh-17"])
OWN = {"omp": ".omp", "xcsh-17": ".xcsh", "xcsh": ".xcsh"}
SENTENCE = "This first sentence is long enough to stand alone."
LONG = f"{SENTENCE} The rest of it goes on until it is well past the limit."
MANUAL = "disable-model-invocation: true"


def add(box, host, *lines, name="a", description="Does it", root=None):
    box.host, path = host, f"{root or OWN[host]}/skills/{name}/SKILL.md"
    box.write({path: "\n".join(("---", f"description: {description}", *lines, "---", "Body"))})
    return path


def configure(box, **settings):
    box.write({f"~/{OWN[box.host]}/agent/config.yml": json.dumps(settings)})


def listing(box):
    return box.view().catalog.skill_listing(None)


def test_omp_gives_each_state_with_its_size_and_the_hidden_last(box):
    add(box, "omp", "hide: true")
    add(box, "omp", name="b", description=LONG)
    add(box, "omp", name="c", description="😀")
    seen = listing(box)
    assert [(each.entry.name, each.state, each.size) for each in seen.entries] == [
        ("skill:b", "cut", len(f"- b: {SENTENCE}")),
        ("skill:c", "full", 7),
        ("skill:a", "hidden", 0),
    ]
    assert (seen.used, seen.budget, seen.excess, seen.squeezed) == (len(seen.text) + 1, None, 0, [])
    assert "first session" in seen.notes[0]


@pytest.mark.parametrize(
    ("host", "key", "settings", "cause"),
    [
        ("omp", MANUAL, {}, f"`{MANUAL}`"),
        ("omp", "", {"skillful": False}, "`skillful: false`"),
        ("omp", "", {"skills": {"ignoredSkills": ["a"]}}, "`skills.ignoredSkills`"),
        ("omp", MANUAL, {"skills": {"enableSkillCommands": False}}, f"`{MANUAL}`"),
        ("xcsh-17", "enabled: false", {}, "`enabled: false`"),
        ("xcsh-17", "", {"skills": {"enabled": False}}, "`skills.enabled`"),
    ],
)
def test_a_hidden_skill_names_the_cause_and_the_verdict_agrees(box, host, key, settings, cause):
    add(box, host, key)
    configure(box, **settings)
    (listed,) = listing(box).entries
    assert (listed.state, listing(box).text) == ("hidden", "")
    assert cause in listed.reason
    assert "model" not in verdict_on(box.view().router, listed.entry).callers


@RELEASES
def test_a_skill_without_its_command_is_for_the_model_only(box, host):
    add(box, host)
    configure(box, skills={"enableSkillCommands": False})
    (listed,) = listing(box).entries
    assert listed.state == "full"
    assert verdict_on(box.view().router, listed.entry).callers == ("model",)


@RELEASES
def test_settings_of_the_wrong_type_hide_nothing(box, host):
    add(box, host)
    configure(box, skills=[1], skillful={}, disabledProviders=3)
    assert [each.state for each in listing(box).entries] == ["full"]


@RELEASES
def test_a_shadowed_skill_is_not_listed(box, host):
    winner = add(box, host)
    add(box, host, root=".claude")
    assert [box.short(each.entry.path) for each in listing(box).entries] == [winner]


def test_the_design_of_xcsh_borrows_the_listing_of_its_release(box):
    add(box, "xcsh-17", description=LONG)
    released = listing(box)
    box.host = "xcsh"
    assert listing(box).text == released.text == f"## a\n{LONG}"
    assert not released.notes
    assert "xcsh 17" in listing(box).notes[0]


@pytest.mark.parametrize(
    ("written", "lost"),
    [
        (LONG, LONG.removeprefix(f"{SENTENCE} ")),
        (">\n  " + "word " * 19 + "\n  later words", "later words"),
        ("x" * 101, "xxx"),
        ("x" + "😀" * 50, "😀😀"),
    ],
)
def test_a_hint_starts_where_omp_cuts_a_description(box, written, lost):
    path = add(box, "omp", description=written)
    assert box.marks(path) == [("frontmatter-value", lost)]
    assert box.problems(path)[0].severity == "hint"


def test_a_cut_that_the_model_never_sees_is_no_finding(box):
    assert box.marks(add(box, "omp", description="x" * 100)) == []
    assert box.marks(add(box, "omp", MANUAL, description=LONG)) == []
    configure(box, skillful=False)
    assert box.marks(add(box, "omp", description=LONG)) == []


@pytest.mark.parametrize(
    ("host", "line", "advice"),
    [
        ("xcsh-17", MANUAL, "make it a command"),
        ("xcsh-17", "user-invocable: false", "enableSkillCommands"),
        ("omp", "user-invocable: false", "enableSkillCommands"),
    ],
)
def test_an_ignored_key_is_reported_only_in_the_hosts_own_folder(box, host, line, advice):
    path = add(box, host, line)
    assert box.marks(path) == [("frontmatter-value", line.partition(":")[0])]
    assert advice in box.problems(path)[0].message
    assert box.marks(add(box, host, line, name="b", root=".agents")) == []
