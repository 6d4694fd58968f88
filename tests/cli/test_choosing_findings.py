import json
import re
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


def test_github_gets_the_worst_first_and_the_rest_in_the_jobs_summary(box, cli, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(box.write({"/sum": "Earlier\n"}).path("/sum")))
    box.write({f".xcsh/commands/a{n:02}.md": "It costs $40." for n in range(12)} | {B: "{{#if}"})
    first, *warnings, total = cli("check", "--format", "github").out.splitlines()
    assert (first[:7], len(warnings)) == ("::error", 12)
    assert total.startswith("Checked 13 files: 1 error, 12 warnings.")
    written = box.path("/sum").read_text()
    assert written.startswith("Earlier\n### slash-lsp")
    assert re.findall(r"a\d\d", written) == ["a10", "a11"]


def test_a_baseline_names_its_stale_entries(box, cli):
    gone = ".xcsh/commands/gone.md"
    box.write({A: BOTH, B: BOTH, gone: "{{x}}"})
    cli("check", "--write-baseline", "b.json")
    for flags in ([], [A], ["--select", "shadowed"]):
        assert cli("check", "--baseline", "b.json", *flags).err == ""
    box.write({A: "{{x}}\n"}).path(gone).unlink()
    run = cli("check", "--strict", "--baseline", "b.json")
    assert run.status == 0
    stale = re.findall(r"stale: (\S+): .*`(.+)`", run.err)
    assert stale == [(A, "literal-dollar"), (gone, "template-drops-text")]


@pytest.mark.parametrize(
    ("name", "text", "marked", "cause"),
    [
        (".claude/settings.json", '{"a": [1,\n]}', ",", "no comma before"),
        (".claude/settings.json", '{"a": 1,\n}', ",", "no comma before"),
        (".claude/settings.json", '{\n// why\n"a": 1}', "//", "comments"),
        (".claude/settings.json", '{"a": 1 /* why */}', "/*", "comments"),
        (".claude/settings.json", '{"a":\u00a01}', "\u00a0", "no-break space"),
        (".slash-lsp.toml", 'host =\u00a0"claude"', "\u00a0", "no-break space"),
        (".slash-lsp.toml", 'host = "claude\nmodel = "m"', '"', "never closed"),
        (".slash-lsp.toml", "model = 'm", "'", "never closed"),
        (".slash-lsp.toml", "# it's hots = 1\n# hots = 1\n'hots' = 2", "'hots'", "is ignored"),
    ],
)
def test_an_error_in_settings_names_its_cause_and_place(box, name, text, marked, cause):
    box.write({name: text, ".claude/commands/a.md": "A"})
    (problem,) = box.problems(name)
    assert (problem.span.of(text), cause in problem.message) == (marked, True), problem


def test_sarif_has_help_doubled_braces_and_stable_fingerprints(box, cli):
    def run(text):
        box.write({A: text})
        return json.loads(cli("check", "--format", "sarif").out)["runs"][0]

    first, moved = run("{{x}}\n{{x}}"), run("More\n\n{{x}}\n{{x}}")
    prints = [[result["partialFingerprints"] for result in r["results"]] for r in (first, moved)]
    assert list(prints[0][0]) == ["primaryLocationLineHash"]
    assert prints[0] == prints[1] and prints[0][0] != prints[0][1]
    assert "`{{{{x}}}}`" in first["results"][0]["message"]["text"]
    for rule in first["tool"]["driver"]["rules"]:
        assert rule["help"]["markdown"] and "file:" not in json.dumps(rule.get("helpUri"))
        assert rule["shortDescription"]["text"] and rule["fullDescription"]["text"]
