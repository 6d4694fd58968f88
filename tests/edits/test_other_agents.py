import pytest

from slash_lsp.base.text import Span
from slash_lsp.catalog.scan import Scan
from slash_lsp.features.code_actions import fixes_at
from slash_lsp.index.documents import Document
from slash_lsp.project.host_choice import hosts_to_verify
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.settings import Settings

A, OWN = ".claude/commands/a.md", ".xcsh/commands/a.md"


def offered(box, name):
    text, snapshot = box.path(name).read_text(), box.snapshot()
    document = Document(text, str(box.path(name)))
    return [
        fix.title
        for fix, _ in fixes_at(
            snapshot, hosts_for(snapshot, key=document.key), document, Span(0, len(text))
        )
    ]


@pytest.mark.parametrize(
    ("folders", "is_in_home", "expected"),
    [
        ([".claude", "~/.pi"], False, {"claude"}),
        ([".claude", "~/.pi"], True, {"claude", "pi"}),
        (["~/.config/opencode", "~/.copilot"], False, {"opencode", "copilot"}),
        ([".claude", "~/.xcsh"], False, {"claude", "xcsh"}),
    ],
)
def test_the_hosts_to_verify(box, folders, is_in_home, expected):
    environment = box.write({f"{folder}/a": "" for folder in folders}).view().environment
    found = hosts_to_verify(Scan(environment, {}, {}), Settings("gemini"), is_in_home=is_in_home)
    assert set(found) == {"gemini", *expected}


@pytest.mark.parametrize("settings", ["", 'host = "xcsh"'])
@pytest.mark.parametrize(("name", "is_fixed"), [(A, False), (f"~/{A}", False), (OWN, True)])
def test_an_escape_is_kept_out_of_a_file_that_another_agent_reads(
    box, cli, settings, name, is_fixed
):
    box.write({name: "${{ a.b }}", ".slash-lsp.toml": settings, ".xcsh/a": "", ".claude/a": ""})
    assert ("Escape `{{`" in offered(box, name)) == is_fixed
    cli("check", "--fix", str(box.path(name)))
    assert box.path(name).read_text() == ("$\\{{ a.b }}" if is_fixed else "${{ a.b }}")


def test_an_agent_in_home_counts_for_a_projects_file_that_it_reads_through_a_link(box, cli):
    box.write({OWN: "${{ a.b }}", f"~/{A}": {"symlink": str(box.path(OWN))}})
    assert "harm on Claude Code" in cli("check", "--fix", "--host", "xcsh").err
    assert box.path(OWN).read_text() == "${{ a.b }}"


@pytest.mark.parametrize(
    ("text", "title", "is_harmless"),
    [
        ("It costs $40.", "Keep `$40` as text", False),
        ("Hello {{name}}", "Escape `{{`", False),
        ("Fix $0", "Renumber the placeholders", False),
        ("---\ndescripton: d\n---\nGo", "Change to `description`", True),
        ("---\ndescription: d\n\nGo", "Close the frontmatter", True),
        ("It costs $40.", "Ignore `literal-dollar` in this file", True),
        ("Use $ARGUMENT", "Change to `$ARGUMENTS`", True),
    ],
)
def test_the_editor_offers_only_what_is_harmless_on_the_other_agent(box, text, title, is_harmless):
    box.host = "xcsh"
    box.write({OWN: text, (shared := ".claude/commands/b.md"): text})
    assert title in offered(box, OWN)
    assert (title in offered(box, shared)) == is_harmless


def test_the_editor_does_not_move_a_file_from_where_another_agent_loads_it(box):
    box.host = "xcsh"
    names = [".xcsh/commands/git/a.md", ".claude/commands/git/b.md"]
    box.write(dict.fromkeys(names, "Go"))
    assert [any("Move" in title for title in offered(box, n)) for n in names] == [True, False]


@pytest.mark.parametrize("project", ["web", "/other", "~"])
def test_a_bare_folder_that_is_another_projects_spares_its_agent(box, cli, project):
    name, text = f"{project}/{A}", "---\ndescripton: d\n---\n${{ a.b }}"
    folder = str(box.write({name: text, ".xcsh/a": ""}).path(name).parent)
    box.settings |= {"host": "xcsh", "commandDirs": [folder]}
    titles = offered(box, name)
    assert ("Escape `{{`" in titles, "Change to `description`" in titles) == (False, True)
    cli("check", "--fix", "--no-home", "--host", "xcsh", "--commands", folder)
    assert box.path(name).read_text() == text.replace("ton", "tion")


@pytest.mark.parametrize(
    ("line", "is_offered"),
    [("", True), ("*a.md", True), (".xcsh/commands/git/", False), (".xcsh/commands/*.md", False)],
)
def test_a_misplaced_file_is_moved_only_if_git_treats_it_as_before(box, line, is_offered):
    box.host, name = "xcsh", ".xcsh/commands/git/a.md"
    box.write({name: "Go", ".git/HEAD": "", ".git/info/exclude": line})
    assert any("Move" in title for title in offered(box, name)) == is_offered


def test_a_fix_in_a_nested_project_spares_the_agents_there(box, cli):
    name, text = f"web/{A}", "---\ndescripton: d\n---\n${{ a.b }}"
    box.write({name: text, "web/.xcsh/a": "", ".git/HEAD": ""})
    titles = offered(box, name)
    assert ("Escape `{{`" in titles, "Change to `description`" in titles) == (False, True)
    cli("check", "--fix")
    assert box.path(name).read_text() == text.replace("ton", "tion")
