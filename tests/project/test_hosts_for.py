"""Whose rules apply when no host is set."""

import json

import pytest

from slash_lsp import Session, Workspace
from slash_lsp.catalog.files import file_key
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.index.documents import Document
from slash_lsp.project.hosts_for import hosts_for

SKILL = "---\nname: x\ndescription: X\n---\nSteps"
SHARED = ".agents/skills/x/SKILL.md"
CLAUDE, GEMINI = ".claude/commands/go.md", ".gemini/commands/go.toml"
DIFFERING = {CLAUDE: "Claude $ARGUMENTS", GEMINI: "prompt = 'Gemini {{args}}'"}


def make(box, *names):
    """A name without an ending is a folder."""
    for name in names:
        is_file = name.endswith((".md", ".json", ".toml"))
        text = "{}" if name.endswith(".json") else SKILL
        box.write({name if is_file else f"{name}/.keep": text})
    return box


def checked(cli, *arguments):
    return json.loads(cli("check", "--format", "json", *arguments).out)["diagnostics"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([], ["xcsh"]),
        ([".claude"], ["claude"]),
        ([".claude", ".gemini", "~/.pi"], ["claude", "gemini"]),
        (["~/.pi", "~/.config/opencode"], ["opencode", "pi"]),
        ([".claude", "~/.xcsh"], ["xcsh"]),
        ([".claude", ".codex/commands"], ["xcsh"]),
        ([".claude", ".gemini", ".xcsh"], ["xcsh", "gemini"]),
        ([".claude", "~/.omp"], ["claude"]),
        ([".claude", ".omp"], ["omp"]),
        (["opencode.json"], ["opencode"]),
        ([".github/workflows"], ["xcsh"]),
        ([".github/prompts"], ["copilot"]),
        (["CLAUDE.md"], ["claude"]),
        (["CLAUDE.md", ".pi"], ["pi"]),
        ([SHARED], ["codex"]),
        ([SHARED, ".claude"], ["claude"]),
        ([SHARED, "~/.gemini"], ["gemini"]),
    ],
)
def test_the_hosts_that_offer_commands(box, names, expected):
    assert [view.host.name for view in make(box, *names).views()] == expected


@pytest.mark.parametrize(
    ("name", "others", "expected"),
    [
        (".claude/skills/x/SKILL.md", [".opencode", ".github/prompts"], "claude"),
        (".claude/skills/x/SKILL.md", ["~/.xcsh"], "xcsh"),
        (".claude/skills/x/SKILL.md", [".omp"], "omp"),
        (".claude/skills/x/SKILL.md", ["~/.omp"], "claude"),
        ("~/.claude/skills/x/SKILL.md", [".claude", "~/.omp"], "omp"),
        ("~/.claude/skills/x/SKILL.md", [".opencode"], "claude"),
        (".gemini/skills/x/SKILL.md", [".xcsh"], "gemini"),
        (SHARED, [], "codex"),
        (SHARED, [".claude", "~/.pi"], "codex"),
        (SHARED, [".pi", ".gemini"], "gemini"),
        (SHARED, ["~/.pi"], "pi"),
        ("skills/x/SKILL.md", [".gemini"], "claude"),
        ("web/.pi/skills/x/SKILL.md", [".claude"], "pi"),
        ("kit/skills/x/SKILL.md", ["kit/.codex-plugin/plugin.json", ".xcsh"], "codex"),
    ],
)
def test_the_host_of_a_file(box, name, others, expected):
    path = str(make(box, name, *others).path(name))
    assert [v.host.name for v in hosts_for(box.snapshot(), path, file_key(path))] == [expected]


@pytest.mark.parametrize("marker", [".git/HEAD", "notes.txt"])
def test_a_subfolder_has_the_agents_of_its_project(box, cli, marker):
    box.write({marker: "", CLAUDE: "Got $0", "src/a.py": "", "~/.pi/a": ""})
    assert cli("expand", "/go x", "--cwd", "src").out == "Got x\n"


def test_a_variable_can_move_an_agents_home(box):
    box.write({"/elsewhere/commands/go.md": "Got $0"})
    box.environment["CLAUDE_CONFIG_DIR"] = str(box.path("/elsewhere"))
    assert box.expand("/go x").text == "Got x"


def test_no_home_leaves_its_agents_out(box, cli):
    box.write({CLAUDE: "Got $1", "~/.xcsh/a": ""})
    texts = [cli("expand", "/go x y", *flags).out for flags in ((), ("--no-home",))]
    assert texts == ["Got x\n", "Got y\n"]


def test_check_leaves_alone_the_home_files_of_an_agent_that_the_project_lacks(box, cli):
    box.write({CLAUDE: "Go", f"~/{GEMINI}": "prompt = oops"})
    assert checked(cli) == []
    assert [found["host"] for found in checked(cli, str(box.path(f"~/{GEMINI}")))] == ["gemini"]


def test_a_nested_project_has_its_own_settings_and_is_reported_once(box, cli):
    box.write(dict.fromkeys((f"a/{CLAUDE}", f"a/b/{GEMINI}", f"c/{CLAUDE}"), "Fix $1"))
    box.write({".git/HEAD": "", "c/.slash-lsp.toml": 'host = "xcsh"'})
    assert [(box.short(found["path"]), found["host"]) for found in checked(cli)] == [
        (f"a/{CLAUDE}", "claude"),
        (f"a/b/{GEMINI}", "gemini"),
    ]
    assert len(checked(cli, "a")) == 2
    assert len(checked(cli, "a/b")) == 1


def test_agents_that_differ_are_named_and_none_is_guessed(box, cli):
    box.write(DIFFERING)
    run = cli("expand", "/go x")
    assert (run.status, run.out) == (2, "")
    assert "Claude Code (`claude`) and Gemini CLI (`gemini`)" in run.err
    assert Workspace().expand("/go x").error.code == "ambiguous-host"
    assert cli("expand", "/go x", "--host", "gemini").out == "Gemini x\n"
    assert cli("explain", "go").out.count("/go runs") == 2


def test_agents_that_give_the_same_text_are_no_ambiguity(box, cli):
    box.write({CLAUDE: "Same $ARGUMENTS", GEMINI: "prompt = 'Same {{args}}'"})
    assert cli("expand", "/go x").out == "Same x\n"
    assert cli("expand", "/help").status == 0


def test_the_editor_shows_each_agents_answer(box):
    views, document = box.write(DIFFERING).views(), Document("/go x", is_chat=True)
    markdown = hover(views, document, 1).markdown
    assert "Claude x" in markdown and "Gemini x" in markdown
    assert [problem.code for problem in diagnose(box.snapshot(), document)] == ["ambiguous-host"]


def test_completion_and_list_say_whose_each_command_is(box, cli):
    box.write(DIFFERING | {".gemini/commands/gone.toml": "prompt = 'Gone'"})
    items = complete(box.views(), Document("/go", is_chat=True), 3).items
    sources = {item.label: item.source for item in items}
    assert sources["/go"] == "Claude Code, Gemini CLI"
    assert "Gemini CLI" in sources["/gone"]
    listed = [(c.name, c.host) for c in Workspace().commands() if c.path]
    assert listed == [("go", "claude"), ("go", "gemini"), ("gone", "gemini")]
    assert ["/gone", "gemini"] in [line.split()[:2] for line in cli("list").out.splitlines()]


def test_a_slip_is_corrected_to_whichever_agents_command_is_near(box):
    box.write({CLAUDE: "Go", ".gemini/commands/release.toml": "prompt = 'Release'"})
    (problem,) = diagnose(box.snapshot(), Document("/relese", is_chat=True))
    assert "Did you mean `/release`?" in problem.message


def test_xcsh_takes_every_message_and_the_other_agent_is_pointed_to(box, cli):
    box.write({GEMINI: DIFFERING[GEMINI], ".xcsh/a": ""})
    run = cli("expand", "/go x")
    assert (run.out, "Pass --host gemini" in run.err) == ("/go x\n", True)


def test_a_session_replays_each_message_on_the_agent_that_has_it(box):
    box.write({CLAUDE: "Claude", ".gemini/commands/b.toml": "prompt = 'Gemini'"})
    session = Session(Workspace(), send=(sent := []).append, steer=print, follow_up=print)
    session.queue("/b")
    session.queue("/go")
    session.replay()
    assert sent == ["Gemini", "Claude"]


def test_an_agents_prompt_file_is_checked_by_that_agent(box, cli):
    box.write({GEMINI: DIFFERING[GEMINI], "claude-prompt-1.md": "/go x"})
    assert [(f["code"], f["host"]) for f in checked(cli, "claude-prompt-1.md")] == [
        ("unknown-command", "claude")
    ]


@pytest.mark.parametrize(
    ("name", "given", "reader"),
    [(SHARED, SHARED, "codex"), (SHARED, ".agents/skills", "codex"), (GEMINI, GEMINI, "gemini")],
)
def test_a_named_file_that_the_named_host_never_loads_is_no_success(box, cli, name, given, reader):
    run = make(box, name) and cli("check", "--strict", "--host", "claude", given)
    assert (run.status, "never loads" in run.out, f"--host {reader}" in run.out) == (1, True, True)


def test_a_link_from_the_named_hosts_folder_loads_the_file(box, cli):
    make(box, SHARED).write({".claude/skills/x": {"symlink": "../../.agents/skills/x"}})
    assert checked(cli, "--host", "claude", SHARED) == []


def test_explain_points_to_another_agents_file(box, cli):
    run = make(box, SHARED) and cli("explain", "x", "--host", "claude")
    assert (run.status, SHARED in run.err, "--host codex" in run.err) == (1, True, True)


def test_doctor_says_which_hosts_apply_and_why(box, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    make(box, ".claude", ".gemini")
    assert all(f"{name} (found .{name})" in cli("doctor").out for name in ("claude", "gemini"))
    box.write({".slash-lsp.toml": 'host = "pi"'})
    assert "omp (from --host, in place of pi in" in cli("doctor", "--host", "omp").out


def test_init_pins_no_host_without_a_sign_and_takes_no_fixture(box, cli):
    folders = ("tools", "tests/fixtures/commands", "src/__tests__/commands", "testdata/x")
    box.write({f"{folder}/{name}.md": "Do $ARGUMENTS $0" for folder in folders for name in "ab"})
    make(box, "~/.pi")
    cli("init")
    settings = box.snapshot().settings
    assert (settings.host, settings.command_dirs) == (None, ("tools",))
    assert cli("expand", "/a x").out == "Do x x\n"


@pytest.mark.parametrize(
    ("names", "advice"),
    [
        ([".xcsh", ".claude/skills/x/SKILL.md"], "Did you mean /skill:x?"),
        ([".claude", SHARED], "or pass --host codex."),
        (["web/.claude/commands/x.md"], "Run this in web."),
        (["skills/x/SKILL.md"], "Pass --installed."),
        ([".claude", ".gemini"], "no agent in use has a command named x."),
    ],
)
def test_explain_says_how_to_reach_a_name(box, cli, names, advice):
    make(box, *names)
    assert advice in cli("explain", "x").err


def test_a_shared_skill_in_home_is_judged_by_the_agent_in_home(box, cli):
    make(box, ".claude", SHARED, "~/.gemini").write(
        {"~/.agents/skills/u/SKILL.md": "---\nname: u\n---\n"}
    )
    [finding] = checked(cli)
    assert finding["message"].startswith("Gemini CLI skips")


def test_init_keeps_nested_projects_checked(box, cli):
    make(box, CLAUDE).write({f"web/{GEMINI}": "description = 'No prompt'"})
    before = checked(cli)
    cli("init")
    assert checked(cli) == before != []
