"""A rename follows what leads to the command, and keeps what is ignored or switched off so."""

import json

import pytest

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import apply_edits
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.edits.moves import Moves
from slash_lsp.edits.rename import follow_moves, rename
from slash_lsp.hosts.gemini.dialect import COMMAND
from slash_lsp.index.references import project_texts
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import current_environment, scan_project

SKILL = "---\nname: pdf\ndescription: d\n---\nP"
PDF = ".claude/skills/pdf/SKILL.md"
SHARED = ".agents/skills/pdf/SKILL.md"
SECRET = {".claude/skills/pdf/.env": "KEY=1", ".git/HEAD": ""}


def plan(box, files, host="claude", path=PDF, *, in_explorer=False):
    box.write({path: SKILL} | files)
    environment = current_environment(box.project, box.home)
    snapshot = scan_project(
        environment, Plan({"host": host}, packages=find_package_files(environment))
    )
    view = hosts_for(snapshot, key=(key := str(box.path(path))))[0]
    texts = list(project_texts(snapshot, view, {}))
    if in_explorer:
        folder = box.path(path).parent
        return follow_moves(
            snapshot, view, Moves([(str(folder), str(folder.with_name("doc")))]), texts
        )
    entry = view.catalog.best_in_file(key)
    return rename(snapshot, view, entry, entry.name, "doc", texts)


def result(box, renaming, name):
    own = [c for c in renaming.changes if c.text.document.key == str(box.path(name))]
    text = box.path(name).read_bytes().decode()
    return apply_edits(text, sorted(change.edit for change in own if change.is_certain))


@pytest.mark.parametrize(
    ("lead", "outcome"),
    [
        *((lead, [True]) for lead in ("", "./", "@", "Read(/", '"$CLAUDE_PROJECT_DIR"/')),
        ("${CLAUDE_PROJECT_DIR:-.}/", [True]),
        *((lead, []) for lead in ("$HOME/", "${HOME}/", '"$HOME"/', "~/", "~me/", "/srv/", "sub/")),
        *((lead, []) for lead in ("https://a.example/", "https://a.example/?file=", "gone/")),
        *((lead, [False]) for lead in ("$OTHER/", "$(pwd)/", "${CLAUDE_PLUGIN_ROOT}/")),
    ],
)
def test_a_path_follows_only_if_it_leads_to_the_skill(box, lead, outcome):
    files = {"a.md": f"See {lead}.claude/skills/pdf/run.sh", f"sub/{PDF}": SKILL}
    changes = plan(box, files).changes
    assert [c.is_certain for c in changes if c.text.location.endswith("a.md")] == outcome


def test_a_path_from_home_follows_a_skill_in_home(box):
    renaming = plan(box, {"a.md": "$HOME/.claude/skills/pdf/x"}, path=f"~/{PDF}")
    assert result(box, renaming, "a.md") == "$HOME/.claude/skills/doc/x"


@pytest.mark.parametrize("a", ["a/", ""])
@pytest.mark.parametrize("other", [{}, {"b/skills/pdf/SKILL.md": SKILL}])
def test_a_plugins_root_is_that_of_the_file_that_names_it(box, a, other):
    text = "${CLAUDE_PLUGIN_ROOT}/skills/pdf/run.sh and skills/pdf/run.sh"
    files = {f"{a}commands/go.md": text, "b/commands/go.md": text} | other
    files |= {
        f"{d}.claude-plugin/plugin.json": json.dumps({"name": d[:1] or "a"}) for d in (a, "b/")
    }
    renaming = plan(box, files, path=f"{a}skills/pdf/SKILL.md")
    assert result(box, renaming, f"{a}commands/go.md") == text.replace("pdf", "doc")
    assert result(box, renaming, "b/commands/go.md") == text


@pytest.mark.parametrize("in_explorer", [False, True])
@pytest.mark.parametrize(
    ("name", "lines", "expected"),
    [
        (
            ".gitignore",
            "/pdf\r\n.claude/skills/pdf/.env\r\n",
            "/pdf\r\n.claude/skills/doc/.env\r\n",
        ),
        (".claude/.gitignore", "skills/*\n!/skills/pdf/\n", "skills/*\n!/skills/doc/\n"),
        (".claude/skills/.gitignore", "pdf/.env", "doc/.env"),
        (".claude/skills/pdf/.gitignore", ".env", ".env"),
        (".gitignore", ".env", ".env"),
    ],
)
def test_ignore_lines_follow(box, name, lines, expected, in_explorer):
    renaming = plan(box, SECRET | {name: lines}, in_explorer=in_explorer)
    assert (result(box, renaming, name), renaming.harm) == (expected, None)


@pytest.mark.parametrize("in_explorer", [False, True])
@pytest.mark.parametrize("name", [".claude/settings.json", ".claude/settings.local.json"])
def test_the_projects_switches_follow(box, name, in_explorer):
    text = '{"skillOverrides": {"pdf": "off"}, "permissions": {"deny": ["Skill(pdf)"]}}'
    renaming = plan(box, {name: text}, in_explorer=in_explorer)
    assert (result(box, renaming, name), renaming.harm) == (text.replace("pdf", "doc"), None)


HOME = "~/.claude/settings.json"
OFF = '{"skillOverrides": {"pdf": "off"}}'
CODEX_OFF = '[[skills.config]]\nname = "pdf"\nenabled = false\n'
HARMS = [
    ("claude", PDF, {".gitignore": "**/pdf/.env"}, "ignores .claude/skills/pdf/.env, but"),
    ("claude", PDF, {".git/info/exclude": ".claude/skills/pdf/.env"}, "info/exclude"),
    ("claude", PDF, {"~/.config/git/ignore": "pdf/"}, "git/ignore"),
    ("claude", PDF, {".gitignore": "doc/"}, "ignores .claude/skills/doc/"),
    ("claude", PDF, {HOME: OFF}, "skillOverrides"),
    ("claude", PDF, {HOME: OFF.replace("pdf", "doc")}, "applies to `doc`"),
    ("claude", PDF, {HOME: '{"permissions": {"ask": ["Skill(pdf *)"]}}'}, "permissions.ask"),
    ("claude", PDF, {".claude/settings.json": OFF, ".claude/commands/pdf.md": "P"}, "Add the new"),
    ("claude", PDF, {"opencode.json": '{"permission": {"skill": {"p*": "deny"}}}'}, "deny"),
    ("xcsh", PDF, {".claude/settings.json": OFF}, "skillOverrides"),
    ("codex", SHARED, {"~/.codex/config.toml": CODEX_OFF}, "skills.config"),
    ("gemini", SHARED, {".gemini/settings.json": '{"skills": {"disabled": ["pdf"]}}'}, "disabled"),
    (
        "xcsh",
        ".xcsh/skills/pdf/SKILL.md",
        {"~/.xcsh/agent/config.yml": "skills:\n  ignoredSkills: [pdf]"},
        "ignoredSkills",
    ),
    ("pi", ".pi/skills/pdf/SKILL.md", {".pi/settings.json": '{"skills": ["!pdf"]}'}, "switch"),
]


@pytest.mark.parametrize(("host", "path", "files", "message"), HARMS)
def test_what_cannot_be_followed_is_refused_or_told(box, host, path, files, message):
    with pytest.raises(InputError, match=message):
        plan(box, SECRET | files, host, path)
    assert message in plan(box, {}, host, path, in_explorer=True).harm


@pytest.mark.parametrize(
    ("link", "target"),
    [("docs/pdf.md", f"../{PDF}"), (".claude/skills/pdf/same.txt", "../pdf/SKILL.md")],
)
def test_a_link_that_would_break_is_refused_or_told(box, link, target):
    with pytest.raises(InputError, match=f"{link} would break"):
        plan(box, {link: {"symlink": target}})
    assert "would break" in plan(box, {}, in_explorer=True).harm


def test_a_path_through_a_linked_folder_follows(box):
    files = {"tools": {"symlink": ".claude/skills"}, "a.md": "[a](tools/pdf/SKILL.md)"}
    assert result(box, plan(box, files), "a.md") == "[a](tools/doc/SKILL.md)"


def test_a_linked_skill_is_not_parted_from_its_name(box):
    real = "lib/pdf/SKILL.md"
    box.write({real: SKILL, ".claude/skills/pdf": {"symlink": "../../lib/pdf"}})
    project = scan_project(current_environment(box.project, box.home), Plan({"host": "claude"}))
    view = project.views[0]
    with pytest.raises(InputError, match="is a link to lib"):
        rename(project, view, view.catalog.named("pdf")[0], "pdf", "doc", [])


def test_a_rename_goes_ahead_once_the_new_name_is_covered(box):
    files = {"~/.codex/config.toml": CODEX_OFF + CODEX_OFF.replace("pdf", "doc")}
    assert plan(box, files, "codex", SHARED).move[1].endswith("doc")


@pytest.mark.parametrize("files", [{}, {".gitignore": "**/pdf/.env"}, {HOME: OFF}])
def test_the_fix_for_a_shadowed_skill_keeps_the_same_rules(box, files):
    box.write(SECRET | {PDF: SKILL, f"~/{PDF}": SKILL + "Q"} | files)
    snapshot = scan_project(current_environment(box.project, box.home), Plan({"host": "claude"}))
    (problem,) = (p for p in diagnose_file(snapshot, str(box.path(PDF))) if p.code == "shadowed")
    assert any(fix.move for fix in problem.fixes) == (not files)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("marks", ['"""', "'''"])
@pytest.mark.parametrize(
    "text",
    [
        'prompt = <\nGo\n>description = "d"\n',
        'prompt = <\nx = 1\nGo\n>  "description"="d"\nname = "n"',
        'description = <\nd\n>prompt = "Go"\n',
        "prompt = <\nx = 1\n[a](b)\n>",
        'prompt = <\nGo\nname = "n"\n',
        'prompt = <\nGo\nname = "n"\ndescription = "d"\n',
        'prompt = <\nGo\n# Shown in the menu\ndescription = "d"\n',
        'prompt = <\nWrite\ndescription = "d"\nin the file\n',
        "prompt = <\nGo\ndescription = <\nd\n<\n",
        'prompt = <\nGo\n""\n',
    ],
)
def test_a_string_is_closed_only_where_its_end_is_plain(text, marks, end):
    whole = text.replace("<", marks).replace("\n", end)
    broken = whole.replace(">", "")
    fixed = [apply_edits(broken, fix.edits) for fix in COMMAND.read(broken).problems[0].fixes]
    assert fixed == [whole.replace(">", marks + end)] * (">" in text)
