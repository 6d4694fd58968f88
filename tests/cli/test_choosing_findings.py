import json
from pathlib import Path

import pytest

from slash_lsp.base.text import Span, apply_edits
from slash_lsp.features.code_actions import fixes_at
from slash_lsp.index.documents import Document

A, B = ".xcsh/commands/a.md", ".xcsh/commands/b.md"
BOTH = "It costs $40.\n{{x}}\n"


def reported(cli, *arguments):
    found = json.loads(cli("check", "--format", "json", *arguments).out)["diagnostics"]
    return [f"{Path(item['path']).stem} {item['code']}" for item in found]


@pytest.mark.parametrize(
    ("settings", "flags", "expected"),
    [
        ("", ["--select", "literal-dollar,shadowed"], ["a literal-dollar", "b literal-dollar"]),
        ("", ["--ignore", "literal-dollar", "--exclude", "b.md"], ["a template-drops-text"]),
        (
            'exclude = [".xcsh/commands/*", "!b.md"]',
            [],
            ["b literal-dollar", "b template-drops-text"],
        ),
        ('exclude = [".xcsh/"]', [A], []),
        (
            '[ignore]\n"a.md" = ["literal-dollar"]\n".xcsh/**" = ["template-drops-text"]',
            [],
            ["b literal-dollar"],
        ),
    ],
)
def test_choosing_by_code_and_by_file(box, cli, settings, flags, expected):
    box.write({A: BOTH, B: BOTH, ".slash-lsp.toml": settings})
    assert reported(cli, *flags) == expected
    assert box.expand("/a").outcome == "expanded"


def test_globs_count_from_the_settings_file(box, cli):
    box.write({".git/HEAD": "", ".slash-lsp.toml": f'exclude = ["/web/{A}"]', f"web/{A}": BOTH})
    assert reported(cli, "--cwd", "web") == reported(cli, "web") == []


def test_an_unknown_code_is_wrong_usage_or_a_settings_problem(box, cli):
    box.write({A: BOTH, ".slash-lsp.toml": '[ignore]\n"*" = ["nope"]'})
    assert [cli("check", flag, "nope").status for flag in ("--select", "--ignore")] == [2, 2]
    assert box.marks(".slash-lsp.toml") == [("settings", '"*"')]


def test_statistics(box, cli):
    box.write({A: BOTH, B: "$40"})
    rows = cli("check", "--statistics").out.splitlines()
    assert [row.split()[:2] for row in rows[:2]] == [
        ["2", "literal-dollar"],
        ["1", "template-drops-text"],
    ]


def test_a_baseline_survives_moved_lines_and_shows_what_is_new(box, cli):
    box.write({A: BOTH})
    assert cli("check", "--strict", "--write-baseline", "old.json").status == 0
    stored = box.path("old.json").read_text()
    assert [(row["path"], row["count"]) for row in json.loads(stored)["findings"]] == [(A, 1)] * 2
    box.write({A: "New {{y}}\r\n\r\n{{x}}\r\n  It costs $40.\r\n", B: BOTH})
    new = ["a template-drops-text", "b literal-dollar", "b template-drops-text"]
    assert reported(cli, "--baseline", "old.json") == new
    box.write({".slash-lsp.toml": 'baseline = "old.json"'})
    assert box.marks(A) == [("template-drops-text", "{{y}}")]
    cli("check", "--write-baseline", "old.json")
    assert reported(cli) == []


def test_a_second_copy_of_an_accepted_finding_is_new(box, cli):
    box.write({A: "{{x}}\n"})
    cli("check", "--write-baseline", "old.json")
    box.write({A: "{{x}}\n{{x}}\n"})
    assert reported(cli, "--baseline", "old.json") == ["a template-drops-text"]


@pytest.mark.parametrize(
    "text", [None, "", "{", '{"version": 2, "findings": []}', '{"version": 1, "findings": [{}]}']
)
def test_a_bad_baseline_accepts_nothing_and_says_so(box, cli, text):
    box.write(
        {A: "{{x}}", ".slash-lsp.toml": 'baseline = "old.json"'}
        | ({} if text is None else {"old.json": text})
    )
    assert cli("check", "--baseline", "old.json").status == 2
    assert reported(cli) == ["a template-drops-text", "old settings"]


@pytest.mark.parametrize(
    ("comment", "marks"),
    [
        ("# slash-lsp: ignore[literal-dollar, template-drops-text]", []),
        ("a: b # slash-lsp: ignore[literal-dollar]", [("template-drops-text", "{{x}}")]),
        (
            "# slash-lsp: ignore[literal-dollar,template-drops-text,limit,nope]",
            [("unused-suppression", "limit"), ("unused-suppression", "nope")],
        ),
    ],
)
def test_an_ignore_comment(box, comment, marks):
    assert box.write({A: f"---\r\n{comment}\r\n---\r\n{BOTH}"}).marks(A) == marks


def test_an_ignore_comment_in_the_body_hides_nothing(box):
    box.write({A: "# slash-lsp: ignore[literal-dollar]\n$40"})
    assert [code for code, _ in box.marks(A)] == ["unused-suppression", "literal-dollar"]


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("xcsh", A, BOTH),
        ("xcsh", A, "---\r\na: b\r\n---\r\n" + BOTH),
        ("gemini", ".gemini/commands/a.toml", "prompt = '$ARGUMENTS @{gone.md}'"),
    ],
)
def test_the_editors_ignore_action_hides_a_code_and_keeps_the_expansion(box, host, name, text):
    box.host = host
    before = box.write({name: text}).expand("/a x").text
    for left in (1, 0):
        document = Document(text, str(box.path(name)))
        offers = fixes_at(box.snapshot(), box.views(), document, Span(0, len(text)))
        fix = next(fix for fix, _ in offers if fix.title.startswith("Ignore"))
        text = apply_edits(text, fix.edits)
        assert len(box.write({name: text}).problems(name)) == left
    assert box.expand("/a x").text == before


def test_ci_paths_count_from_the_repositorys_root_through_links(box, cli, monkeypatch):
    link = {"symlink": "../../../real.md"}
    box.write({".git/HEAD": "", f"web/{A}": "{{x}}", f"web/{B}": link, "real.md": "{{x}}"})
    monkeypatch.chdir(box.write({"/door": {"symlink": "project/web"}}).path("/door"))
    for place in ([], ["--cwd", str(box.path("/door"))]):
        lines = cli("check", "--format", "github", *place).out.splitlines()
        assert [line.split("=")[1].partition(",")[0] for line in lines] == [f"web/{A}", "real.md"]


def test_sarif_has_help_doubled_braces_and_stable_fingerprints(box, cli):
    def run(text):
        box.write({A: text})
        return json.loads(cli("check", "--format", "sarif").out)["runs"][0]

    first, moved = run("{{x}}\n{{x}}"), run("More\n\n{{x}}\n{{x}}")
    prints = [[result["partialFingerprints"] for result in r["results"]] for r in (first, moved)]
    assert prints[0] == prints[1] and prints[0][0] != prints[0][1]
    assert "`{{{{x}}}}`" in first["results"][0]["message"]["text"]
    for rule in first["tool"]["driver"]["rules"]:
        assert rule["helpUri"].endswith(f"diagnostics.md#{rule['id']}")
        assert rule["shortDescription"]["text"] and rule["fullDescription"]["text"]
