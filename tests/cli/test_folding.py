"""The text of `check` shows once a fault that many files have from one source."""

import json
import re

import pytest

MANIFEST = {".claude-plugin/plugin.json": '{"name": "kit"}'}


def skill(name, body="Go."):
    return f"---\nname: {name}\ndescription: d\n---\n{body}\n"


def findings(cli, *arguments):
    return re.findall(r"(?m)^(\S+):\d+:\d+: \w+ \[\S+\] (.*)", cli("check", *arguments).out)


def test_identical_copies_are_reported_at_the_likely_source(box, cli):
    source, copy = "skills/x/SKILL.md", "plugins/kit/skills/x/SKILL.md"
    text = skill("x", "Read [the guide](references/guide.md).")
    box.write({source: text, copy: text})
    ((path, message),) = findings(cli)
    assert path == source
    assert message.endswith(f"Also in 1 identical file: {copy}.")
    assert [path for path, _ in findings(cli, copy)] == [copy]
    assert len(box.problems(copy)) == 1
    box.write({copy: text + "More."})
    assert len(findings(cli)) == 2


def test_the_total_and_the_formats_for_programs_keep_every_copy(box, cli):
    text = skill("x", "Read [the guide](references/guide.md).")
    box.write({"skills/x/SKILL.md": text, "more/skills/x/SKILL.md": text})
    assert len(findings(cli)) == 1
    assert "2 warnings" in cli("check").out
    assert len(json.loads(cli("check", "--format", "json").out)["diagnostics"]) == 2
    assert len(json.loads(cli("check", "--format", "sarif").out)["runs"][0]["results"]) == 2


def test_a_baseline_accepts_every_copy(box, cli):
    text = skill("x", "Read [the guide](references/guide.md).")
    box.write({"skills/x/SKILL.md": text, "more/skills/x/SKILL.md": text})
    cli("check", "--write-baseline", "accepted.json")
    assert findings(cli, "--baseline", "accepted.json") == []


@pytest.mark.parametrize(("pages", "reported"), [(4, 4), (5, 1)])
def test_a_dead_link_in_every_page_is_one_finding(box, cli, pages, reported):
    names = [f"page{number}.md" for number in range(pages)]
    box.write({"skills/x/SKILL.md": skill("x", " ".join(f"[a]({name})" for name in names))})
    box.write({f"skills/x/{name}": "See [the index](references/index.md)." for name in names})
    assert len(findings(cli)) == reported
    box.write({"skills/x/references/kept.md": ""})
    box.write({"skills/x/page1.md": "See [it](references/index.md), [it](references/other.md)."})
    assert any("other.md" in message for _, message in findings(cli))


def test_a_plugin_whose_skills_all_lie_too_deep_has_one_finding(box, cli):
    box.write(MANIFEST | {f"skills/group/{name}/SKILL.md": skill(name) for name in "abcde"})
    ((_, message),) = findings(cli)
    assert "one folder down" in message
    assert "Also in 4 other files" in message


@pytest.mark.parametrize(("link", "reported"), [("../../index.md", 1), ("references/guide.md", 5)])
def test_loose_skills_share_only_a_link_to_one_place(box, cli, link, reported):
    box.write({f"skills/{n}/SKILL.md": skill(n, f"Read [this]({link}).") for n in "abcde"})
    assert len(findings(cli)) == reported


def test_many_skills_that_nobody_can_call_are_one_decision(box, cli):
    switches = "\nuser-invocable: false\ndisable-model-invocation: true"
    box.write({f"skills/{name}/SKILL.md": skill(name + switches) for name in "abcde"})
    ((_, message),) = findings(cli)
    assert "Nobody can call this" in message and "Also in 4 other files" in message
