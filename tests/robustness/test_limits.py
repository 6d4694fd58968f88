"""What is past a limit never passes unseen, and no small input runs away."""

import json
import os
import random
from itertools import product

import pytest
from pathspec import GitIgnoreSpec

from slash_lsp.base import limits
from slash_lsp.base.globs import matches_globs
from slash_lsp.base.problems import InputError
from slash_lsp.formats.toml import parse_toml
from slash_lsp.hosts.claude.permissions import find_refusal
from tests.robustness.hostile import FILES

HEADER = "---\nname: a\ndescription: d\n---\n"
SKILLS = {
    "xcsh": ".xcsh/skills/a/SKILL.md",
    "claude": ".claude/skills/a/SKILL.md",
    "omp": ".omp/skills/a/SKILL.md",
    "opencode": ".opencode/skills/a/SKILL.md",
    "pi": ".pi/skills/a/SKILL.md",
    "gemini": ".gemini/skills/a/SKILL.md",
    "copilot": ".github/skills/a/SKILL.md",
}
MARKDOWN = [(h, name) for h, name in (*FILES.items(), *SKILLS.items()) if name.endswith(".md")]
# A matcher that backtracks would never finish with these.
NAME = "a" * 60
FOLDERS = "a/" * 40
STARS = "*a" * 25 + "[bc]*"
RUNAWAYS = [STARS, "**/a/" * 20 + "b/*", "**/" * 300 + "b", "*" * 300 + "[bc]"]
LARGE_GLOBS = ["?" * (limits.GLOB_LENGTH + 1), "{a,b}" * 40]


def check(cli, host, *arguments):
    run = cli("check", "--strict", "--format", "json", "--host", host, *arguments)
    return run.status, json.loads(run.out)["diagnostics"]


def assert_refused(cli, host, limit):
    status, found = check(cli, host)
    messages = [item["message"] for item in found if item["code"] == "limit"]
    assert status == 1
    assert any(f"{limit:,}" in message for message in messages), found[:3]


@pytest.mark.parametrize(("host", "name"), MARKDOWN)
@pytest.mark.parametrize(
    "entry",
    [
        "x: " + "[" * 150 + "]" * 150,
        "x: " + "{a: " * 150 + "1" + "}" * 150,
        "".join(" " * n + "x:\n" for n in range(150)),
    ],
    ids=["lists", "mappings", "block"],
)
def test_yaml_nested_past_the_limit_is_not_repaired_into_text(box, cli, host, name, entry):
    box.write({name: f"---\nname: a\ndescription: d\n{entry}\n---\nBody"})
    assert_refused(cli, host, limits.NESTING)


def test_a_repair_of_another_line_does_not_hide_the_nesting(box, cli):
    box.write({FILES["claude"]: f"---\ndescription: a: b\nx: {'[' * 150}{']' * 150}\n---\nBody"})
    assert_refused(cli, "claude", limits.NESTING)


@pytest.mark.skipif(os.name == "nt", reason="the paths are too long")
@pytest.mark.parametrize("depth", [40, 41, limits.NESTING, limits.NESTING + 1])
def test_a_deep_command_is_checked_or_its_folder_reported(box, cli, depth):
    box.write({".claude/commands/b.md": "B", f".claude/commands/{'a/' * depth}a.md": "!`make`"})
    status, found = check(cli, "claude")
    expected = "limit" if depth > limits.NESTING else "shell-refused"
    assert (status, [item["code"] for item in found]) == (1, [expected])


@pytest.mark.parametrize(
    ("host", "name", "piece"),
    [
        ("claude", FILES["claude"], "!`ls`\n"),
        ("claude", FILES["claude"], "$ARGUMENTS "),
        ("claude", FILES["claude"], "${CLAUDE_SESSION_ID} "),
        ("claude", FILES["claude"], "@a "),
        ("claude", FILES["claude"], "Run /help now. "),
        ("claude", SKILLS["claude"], "[a](SKILL.md) "),
        ("pi", FILES["pi"], "```\n!`ls`\n```\n"),
        ("copilot", FILES["copilot"], "```\n$ARGUMENTS\n```\n"),
    ],
)
def test_more_than_a_rule_examines_is_reported(box, cli, host, name, piece):
    box.write({name: HEADER + piece * limits.EXAMINED})
    assert all(item["code"] != "limit" for item in check(cli, host)[1])
    box.write({name: HEADER + piece * (limits.EXAMINED + 1)})
    assert_refused(cli, host, limits.EXAMINED)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (f"!`make {'a' * 10_000}`", 10_000),
        (f"---\narguments: {' '.join(f'a{n}' for n in range(51))}\n---\n$a50", 50),
    ],
    ids=["shell", "names"],
)
def test_claudes_own_limits_are_reported(box, cli, text, limit):
    box.write({FILES["claude"]: text})
    assert_refused(cli, "claude", limit)


def test_a_baseline_with_many_findings_hides_no_new_one(box, cli):
    text = "".join(f"!`make t{n}`\n" for n in range(limits.PROBLEMS_PER_FILE + 50))
    baseline = str(box.write({FILES["claude"]: text}).path("accepted.json"))
    cli("check", "--host", "claude", "--write-baseline", baseline)
    assert check(cli, "claude", "--baseline", baseline) == (0, [])
    box.write({FILES["claude"]: text + "!`make new`"})
    status, found = check(cli, "claude", "--baseline", baseline)
    assert (status, len(found)) == (1, 1)


def holding(glob):
    """Each place that takes a glob from a host's files, with a command that it is tried on."""
    skill = f"---\nname: {NAME}\ndescription: d\n---\nBody"
    skills = json.dumps({"skills": {"ignoredSkills": [glob]}})
    prompt = {f".pi/prompts/{NAME}.md": "A"}
    return {
        "gitignore": ("xcsh", {".gitignore": glob, f".xcsh/commands/{NAME}.md": "A"}),
        "xcsh": ("xcsh", {".xcsh/settings.json": skills, f".xcsh/skills/{NAME}/SKILL.md": skill}),
        "omp": ("omp", {".omp/settings.json": skills, f".omp/skills/{NAME}/SKILL.md": skill}),
        "pi ignore": ("pi", {".pi/prompts/.gitignore": glob} | prompt),
        "pi filter": ("pi", {".pi/settings.json": json.dumps({"prompts": [f"!{glob}"]})} | prompt),
        "pi manifest": (
            "pi",
            {
                ".pi/settings.json": '{"packages": ["../kit"]}',
                "kit/package.json": json.dumps({"pi": {"prompts": [f"{glob}*"]}}),
                f"kit/{NAME}.md": "A",
            }
            | prompt,
        ),
    }


@pytest.mark.parametrize(("place", "glob"), list(product(holding(""), range(len(RUNAWAYS)))))
def test_no_glob_of_a_host_runs_away(box, place, glob):
    box.host, files = holding(RUNAWAYS[glob])[place]
    assert set(box.write(files).statuses().values()) == {"active"}


@pytest.mark.parametrize(("place", "glob"), list(product(holding(""), range(len(LARGE_GLOBS)))))
def test_a_glob_past_the_limits_is_reported(box, cli, place, glob):
    host, files = holding(LARGE_GLOBS[glob])[place]
    box.write(files)
    assert_refused(cli, host, limits.GLOB_LENGTH)


@pytest.mark.parametrize("glob", RUNAWAYS, ids=range(len(RUNAWAYS)))
def test_no_glob_in_the_settings_or_over_deep_folders_runs_away(box, glob):
    name = f".claude/commands/{FOLDERS}x.md"
    box.host = "xcsh-17"
    box.settings = {"exclude": [glob], "ignore": {glob: ["limit"]}}
    assert box.write({".gitignore": glob, name: "A"}).statuses() == {name: "active"}
    assert not matches_globs((glob,), FOLDERS + NAME)


def test_a_manifests_glob_does_not_multiply_through_links(box):
    box.host, files = holding("*/" * 30 + "b")["pi manifest"]
    box.write(files | {f"kit/{name}": {"symlink": "."} for name in "xyz"})
    assert box.statuses() == {f".pi/prompts/{NAME}.md": "active"}


def test_no_permission_rule_runs_away():
    assert find_refusal(f"make {NAME}", [f"Bash({'*a' * 25}b)"]).rules


def test_the_settings_globs_agree_with_pathspec():
    segments = ["a", "b", "*", "a*", "?", "[!a]", "**", "\\a"]
    paths = ["/".join(parts) for n in (1, 2, 3) for parts in product(["a", "b", ".ab"], repeat=n)]
    generator = random.Random(1)

    def glob():
        middle = "/".join(generator.choices(segments, k=generator.randint(1, 3)))
        return generator.choice(["", "", "/"]) + middle + generator.choice(["", "", "/"])

    for _ in range(300):
        globs = (glob(),)
        spec = GitIgnoreSpec.from_lines(globs)
        for path in paths:
            assert matches_globs(globs, path) == spec.match_file(path), (globs, path)


def test_atomic_wildcards_match_what_pathspecs_own_do():
    generator = random.Random(2)
    pieces = ["a", "b", "*", "*", "?", "[ab]", "/", "/**/", "/**/", "\\*"]
    matched = 0
    for _ in range(1000):
        glob = "".join(generator.choices(pieces, k=generator.randint(3, 8))).replace("//", "/")
        spec = GitIgnoreSpec.from_lines([glob])
        for _ in range(20):
            path = "/".join(generator.choices(["a", "b", "ab", "aba"], k=generator.randint(1, 6)))
            assert matches_globs((glob,), path) == spec.match_file(path), (glob, path)
            matched += spec.match_file(path)
    assert matched > 1000


def test_a_class_matches_no_slash():
    assert [matches_globs(("a[!x]b",), path) for path in ("a-b", "a/b")] == [True, False]


@pytest.mark.parametrize(
    "globs", [("a/", "!a/b.md"), ("*.md", "!b.md"), ("!b.md", "a"), ("a/**", "!b.md"), ("*", "!a/")]
)
def test_a_negation_in_the_settings_agrees_with_pathspec(globs):
    for path in ("a/b.md", "a/c.md", "b.md", "c/a/b.md"):
        assert matches_globs(globs, path) == GitIgnoreSpec.from_lines(globs).match_file(path), path


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", ' "a" ', "'='"])
def test_a_toml_key_has_at_most_as_many_parts_as_the_limit(form, part):
    assert parse_toml(form.format(".".join([part] * limits.NESTING)))
    with pytest.raises(InputError, match="deeper than 100"):
        parse_toml(form.format(".".join([part] * (limits.NESTING + 1))))


def test_dots_in_toml_strings_and_comments_count_for_nothing():
    dots = "a." * 200
    text = f'a = "\\"{dots}" # {dots}\nb = """\n{dots}"""\nc = [{"1.5," * 200}]'
    assert list(parse_toml(text)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("host", "name"),
    [("gemini", FILES["gemini"]), ("xcsh", ".slash-lsp.toml")],
)
def test_a_long_toml_key_is_reported(box, cli, host, name):
    box.write({name: "a." * 3000 + "a = 1"})
    status, (found,) = check(cli, host)
    assert (status, "nests deeper than 100" in found["message"]) == (1, True)
    assert "past a limit of slash-lsp" in found["message"]


def test_a_toml_command_past_the_limit_is_not_said_to_be_skipped(box, cli):
    box.write({FILES["gemini"]: 'prompt = "A"\n' + "a." * 3000 + "a = 1"})
    _, (found,) = check(cli, "gemini")
    assert (found["code"], "skips" in found["message"]) == ("limit", False)
    box.host = "gemini"
    assert list(box.statuses().values()) == ["active"]


def test_a_long_key_in_an_agents_settings_is_reported(box):
    box.host = "codex"
    box.write({"~/.codex/config.toml": "[" + "a." * 3000 + "a]"})
    assert box.marks("~/.codex/config.toml") == [("settings", ".")]
