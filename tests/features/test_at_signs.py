"""Files, subagents and skills in an ordinary message."""

import json
import os

import pytest

from slash_lsp.diagnostics.rules.chat import message_problems
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.features.navigation import named_at
from slash_lsp.index.documents import Document
from slash_lsp.index.links import file_link_at
from slash_lsp.project.disk import Disk
from tests.sandbox import cursor

AGENT = "---\nname: critic\ndescription: Finds faults\n---\nJudge."
SKILL = "---\nname: tidy-up\ndescription: Tidies\n---\nTidy."


@pytest.fixture(autouse=True)
def project(box):
    box.host = "claude"
    box.write(
        {
            ".git/HEAD": "git's own",
            ".gitignore": "build/\n*.env",
            "build/auth.js": "built",
            "auth.env": "token",
            "src/deep/auth.py": "one\ntwo\nthree\nfour\n",
            "src/oauth.py": "",
            "docs/a b.txt": "spaced",
            "docs/café.md": "",
            "docs/re\u0301sume\u0301.md": "",
            "~/diary.txt": "private",
            ".claude/commands/ship.md": "Ship $ARGUMENTS",
            **{f".{host}/agents/critic.md": AGENT for host in ("claude", "gemini", "opencode")},
            **{f".{host}/skills/tidy-up/SKILL.md": SKILL for host in ("claude", "omp", "agents")},
        }
    )


def accepted(box, marked):
    """The message after each item on offer."""
    text, offset = cursor(marked)
    found = complete(box.views(), Document(text, is_chat=True), offset)
    texts = [found.inserted.get(item.label, item.label) for item in found.items] if found else []
    return [text[: found.span.start] + each + text[found.span.end :] for each in texts]


def shown(box, marked):
    text, offset = cursor(marked)
    return hover(box.views(), Document(text, is_chat=True), offset).markdown


def problems(box, text):
    view = box.view()
    found = message_problems(view, Document(text, is_chat=True), Disk(view.environment))
    return [(problem.span.of(text), problem.message) for problem in found]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("See @AUTH‸", ["See @src/deep/auth.py", "See @src/oauth.py"]),
        ("See @eep/au‸, too", ["See @src/deep/auth.py, too"]),
        ("@deep‸", ["@src/deep/", "@src/deep/auth.py"]),
        ("@src/deep/a‸uth.py#L2-3", ["@src/deep/auth.py#L2-3"]),
        ('@"a b‸" now', ['@"docs/a b.txt" now']),
        ("@ca‸fé.md now", ["@docs/café.md now"]),
        ("@oau‸を見て", ["@src/oauth.pyを見て"]),
        *((text, ["@docs/re\u0301sume\u0301.md"]) for text in ("@résu‸", "@docs/résu‸")),
        ("@~/di‸", ["@~/diary.txt"]),
        *((text, []) for text in ("@build/‸", "me@auth‸", "@src/oauth.py#L‸", "@.git/‸")),
        ("Ask @agent-cr‸", ["Ask @agent-critic "]),
        ("Use /tid‸.", ["Use /tidy-up."]),
        *((text, []) for text in ("Use /shi‸", "Look in /t‸/x")),
        ("/ship‸", ["/ship "]),
        ("/ship‸ now", ["/ship now"]),
    ],
)
def test_what_accepting_an_item_gives(box, marked, expected):
    assert accepted(box, marked) == expected


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        *((host, '@"docs/a b.txt"') for host in ("claude", "omp")),
        *((host, '"docs/a b.txt"') for host in ("codex", "pi")),
        ("gemini", '@"docs/a b.txt"' if os.name == "nt" else r"@docs/a\ b.txt"),
    ],
)
def test_a_space_takes_the_hosts_form(box, host, expected):
    box.host = host
    assert accepted(box, "@b.tx‸") == [expected]
    if expected.startswith("@"):
        link = file_link_at(box.view(), Document(expected, is_chat=True), 4)
        assert link.path == str(box.path("docs/a b.txt"))


@pytest.mark.parametrize(
    ("host", "name"), [("claude", "@agent-critic"), ("gemini", "@critic"), ("opencode", "@critic")]
)
def test_a_subagent_takes_the_hosts_form(box, host, name):
    box.host = host
    assert accepted(box, "@crit‸")[0] == f"{name} "
    assert named_at(box.view(), Document(f"{name}.", is_chat=True), 3).entry.name == "critic"


def test_hover_shows_the_size_and_the_first_lines_or_the_range(box):
    assert shown(box, "@src/de‸ep/auth.py").endswith(
        "19 bytes\n\n```text\none\ntwo\nthree\nfour\n```"
    )
    assert shown(box, "@src/de‸ep/auth.py#L2-3").endswith("```text\ntwo\nthree\n```")


@pytest.mark.parametrize("path", ["auth.env", "build/auth.js", "~/diary.txt", ".git/HEAD"])
def test_hover_shows_no_line_of_a_private_file(box, path):
    assert shown(box, f"@‸{path}").endswith(" bytes")


@pytest.mark.skipif(os.name == "nt", reason="It needs symbolic links")
@pytest.mark.parametrize("target", ["auth.env", "~/diary.txt"])
def test_hover_shows_no_line_through_a_link(box, target):
    box.path("link.txt").symlink_to(box.path(target))
    assert shown(box, "@‸link.txt").endswith(" bytes")


@pytest.mark.parametrize(
    ("text", "mark", "reason"),
    [
        ("See @gone.py.", "gone.py", "does not exist"),
        ('See @"docs/a c.txt"', "docs/a c.txt", "does not exist"),
        ("See (@src/oauth.py)", "src/oauth.py", "follows `(`"),
        ("See `@src/oauth.py`", "src/oauth.py", "backtick"),
        ("See @auth.env", "auth.env", "`Read(./*.env)`"),
        ("See @big.txt", "big.txt", "over 256 KiB"),
    ],
)
def test_a_file_that_is_not_attached_says_why(box, text, mark, reason):
    rules = json.dumps({"permissions": {"deny": ["Read(./*.env)"]}})
    box.write({".claude/settings.json": rules, "big.txt": "line\n" * 60_000})
    ((marked, message),) = problems(box, text)
    assert (marked, reason in message) == (mark, True)


@pytest.mark.parametrize("host", ["claude", "gemini", "omp", "opencode", "codex", "pi"])
def test_what_is_no_file_raises_no_alarm(box, host):
    box.host = host
    text = "@team (@jo) @jo.doe me@x.md @pytest.fixture @types/node @/ui/x.ts @src/oauth.py"
    assert problems(box, f"{text} @Next.js @babel/core.js @acme/ui/button.css") == []


@pytest.mark.parametrize(
    ("host", "text", "mark", "meant"),
    [
        ("claude", "Use /tidy-pu: now", "/tidy-pu", "/tidy-up"),
        ("claude", "/skill:tidy-pu", "/skill:tidy-pu", "/tidy-up"),
        ("omp", "Use /skill:tidy-pu now", "/skill:tidy-pu", "/skill:tidy-up"),
        ("pi", "/tidy-pu now", "/tidy-pu", "/skill:tidy-up"),
        ("codex", "/tidy-up", "/tidy-up", "$tidy-up"),
    ],
)
def test_a_misspelled_skill_gets_its_nearest_name(box, host, text, mark, meant):
    box.host = host
    ((marked, message),) = problems(box, text)
    assert (marked, message.endswith(f"Did you mean `{meant}`?")) == (mark, True)


@pytest.mark.parametrize("lines", [":2", ":2-3", "#L2-L3"])
def test_gemini_takes_a_line_suffix_off_a_path(box, lines):
    box.host = "gemini"
    assert "19 bytes" in shown(box, f"@‸src/deep/auth.py{lines}")


@pytest.mark.parametrize("host", ["claude", "gemini", "omp", "opencode", "pi"])
def test_a_skill_completed_in_mid_line_gets_no_hint(box, host):
    box.host = host
    (text,) = accepted(box, "Use /tid‸")
    assert problems(box, text) == []


@pytest.mark.parametrize(
    ("host", "name", "works"), [("claude", "/manual", False), ("omp", "/skill:manual", True)]
)
def test_a_skill_closed_to_the_model_needs_the_host_to_find_it(box, host, name, works):
    skill = "---\nname: manual\ndescription: d\ndisable-model-invocation: true\n---\nGo."
    box.write({f".{host}/skills/manual/SKILL.md": skill}).host = host
    assert accepted(box, "Use /manu‸") == ([f"Use {name} "] if works else [])
    assert [mark for mark, _ in problems(box, f"Use {name}")] == ([] if works else [name])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((path, "TOKEN=1") for path in (".env.local", "web/.npmrc", "secrets.yaml", "id_rsa")),
        ("account.json", '{"key": "-----BEGIN PRIVATE KEY-----"}'),
    ],
)
def test_hover_shows_no_line_of_a_secret_that_nobody_ignored(box, path, text):
    assert shown(box.write({path: text}), f"@‸{path}").endswith(" bytes")
