import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from slash_lsp.project import queries

SHARED = ".claude/commands/a.md"
TEXT = "---\ndescripton: d\n---\nUse ${{ secrets.X }}"
HEADER_FIXED = TEXT.replace("descripton", "description")


def headed(header, body="Body"):
    return f"---\n{header}\n---\n{body}"


@pytest.mark.usefixtures("xcsh_user")
@pytest.mark.parametrize("name", [SHARED, "~/" + SHARED])
def test_with_no_host_a_fix_must_be_harmless_on_the_agent_in_use(box, cli, name):
    box.write({name: TEXT})
    run = cli("check", "--fix", *([] if name == SHARED else [str(box.path(name))]))
    assert box.path(name).read_text() == HEADER_FIXED
    assert "left out" in run.err and "harm on Claude Code" in run.err


@pytest.mark.parametrize("settings", ['host = "claud"', "host = claude", 'alsoCheck = ["claud"]'])
def test_with_an_unknown_host_nothing_is_written(box, cli, settings):
    box.write({SHARED: TEXT, ".slash-lsp.toml": settings})
    run = cli("check", "--fix")
    assert (run.status, "nothing is fixed" in run.err, box.path(SHARED).read_text()) == (
        1,
        True,
        TEXT,
    )


@pytest.mark.parametrize(
    "text",
    [
        "\n" + headed("name: example"),
        headed("descriptions: d"),
        headed("decryption: aes"),
        headed("descripton: a\ndiscription: b"),
        headed("descripton: [a, b]"),
        # Valid YAML would show a wrong type that breaks every command, or take another's name.
        headed("argument-hint: [a] [b]\nsubtask: 1"),
        headed("argument-hint: [a] [b]\nname: other"),
        headed("argument-hint: [a] [b]\nname: other\ndescription: a: b"),
    ],
)
def test_a_fix_that_could_do_harm_is_not_applied(box, cli, text):
    box.write({(name := ".opencode/commands/z.md"): text, ".opencode/commands/other.md": "Other"})
    cli("check", "--fix", "--host", "opencode")
    assert box.path(name).read_text() == text


def test_a_leaking_header_is_fixed(box, cli):
    box.host = "opencode"
    box.write({".opencode/commands/a.md": headed("argument-hint: [a] [b]")})
    assert cli("check", "--fix", "--host", "opencode").status == 0
    assert box.expand("/a").text == "Body"


def test_an_ignored_finding_is_not_fixed(box, cli):
    box.write({SHARED: TEXT})
    cli("check", "--fix", "--host", "xcsh", "--ignore", "template-drops-text")
    assert box.path(SHARED).read_text() == HEADER_FIXED


@pytest.mark.skipif(not shutil.which("git"), reason="git applies the diff")
def test_diff_writes_nothing_and_git_applies_it(box, cli):
    box.write({SHARED: TEXT.replace("\n", "\r\n")})
    run = cli("check", "--fix", "--diff", "--host", "claude")
    assert (run.status, box.path(SHARED).read_text()) == (1, TEXT)
    subprocess.run(["git", "apply"], input=run.out.encode(), check=True)
    assert box.path(SHARED).read_bytes() == HEADER_FIXED.replace("\n", "\r\n").encode()
    assert cli("check", "--fix", "--diff", "--host", "claude").status == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_write_that_fails_halfway_changes_nothing(box):
    import resource

    box.write({SHARED: TEXT})
    run = subprocess.run(
        [sys.executable, "-B", "-m", "slash_lsp", "check", "--fix", "--host", "xcsh"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(TEXT) // 2,) * 2),
        capture_output=True,
    )
    assert (run.returncode, b"left as it is" in run.stderr) == (1, True)
    assert [(path.name, path.read_text()) for path in box.path(SHARED).parent.iterdir()] == [
        ("a.md", TEXT)
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_every_file_is_fixed_though_the_reader_has_gone(box):
    names = [f".claude/commands/{name}.md" for name in "abc"]
    box.write(dict.fromkeys(names, TEXT))
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "slash_lsp", "check", "--fix"]
    with open(writer, "wb") as pipe:
        assert subprocess.run(command, stdout=pipe, stderr=pipe).returncode == 1
    assert [box.path(name).read_text() for name in names] == [HEADER_FIXED] * 3


HEADER_LINES = [
    "descripton: d",
    "description: 42",
    "description: a: b",
    "description:x",
    "argument_hint: <a>",
    "argument-hint: [a] [b]",
    'argument-hint: "[a]" or "[b]"',
    "owner:\u00a0me",
    "tags: [a, b",
    "model: a/b",
]
BODY_PIECES = [
    "Go ",
    "$1 ",
    "$ARGUMENTS ",
    "${{ a.b }} ",
    "{{.Name}} ",
    "{{mine}} ",
    "`{{a: b}}` ",
    "\\{{k}} ",
    "\n",
    "---\n",
]


@pytest.mark.parametrize(
    ("host", "folder", "also"),
    [
        ("xcsh", ".xcsh", []),
        ("xcsh", ".claude", ["claude"]),
        ("claude", ".claude", ["xcsh-17"]),
        ("opencode", ".opencode", []),
    ],
)
def test_fixing_is_idempotent_and_changes_an_expansion_only_as_promised(
    box, cli, host, folder, also
):
    generator, files = random.Random(1), {}
    for number in range(60):
        lines = generator.sample(HEADER_LINES, generator.randint(1, 2))
        if host == "opencode" and "description: 42" in lines:
            continue  # It would stop every command, and leave nothing to compare.
        body = "Start " + "".join(generator.choices(BODY_PIECES, k=4))
        files[f"{folder}/commands/c{number}.md"] = headed("\n".join(lines), body)
    box.write(files | {".slash-lsp.toml": f"host = {host!r}\nalsoCheck = {also!r}"})

    def expansions():
        return {
            (view.host.name, name): queries.preview(view, f"/{name.split('/')[-1][:-3]} x y")
            for view in box.snapshot().views
            for name in files
        }

    before = expansions()
    cli("check", "--fix")
    fixed = {name: box.path(name).read_text() for name in files}
    assert sum(fixed[name] != files[name] for name in files) > 10
    cli("check", "--fix")
    assert {name: box.path(name).read_text() for name in files} == fixed
    for (on, name), now in expansions().items():
        old_body, new_body = (text.split("\n---\n", 1)[1] for text in (files[name], fixed[name]))
        assert new_body.replace("\\", "") == old_body.replace("\\", "")
        if (was := before[on, name]).outcome != "expanded":
            continue
        regained = was.text[was.text.index("Start") :]
        for tag in (
            ("{{ a.b }}", "{{a: b}}") if on.startswith("xcsh") and new_body != old_body else ()
        ):
            regained, now = regained.replace(tag, ""), replace(now, text=now.text.replace(tag, ""))
        assert now.text[now.text.index("Start") :].split() == regained.split(), (on, files[name])


def test_among_many_fixes_one_that_would_take_a_name_is_left_out(box, cli):
    broken = '---\nname: {}\ndescription: "a" or "b"\n---\nGo'
    names = {"a": "same", "b": "own", "c": "same"}
    box.write({f".pi/skills/{at}/SKILL.md": broken.format(name) for at, name in names.items()})
    box.write({".pi/skills/d/SKILL.md": "---\nname: own\ndescription: d\n---\nGo"})
    assert "left out: .pi/skills/b/SKILL.md" in cli("check", "--fix").err
    statuses = box.statuses()
    assert [statuses[f".pi/skills/{at}/SKILL.md"] for at in "abd"] == [
        "active",
        "not-loaded",
        "active",
    ]
