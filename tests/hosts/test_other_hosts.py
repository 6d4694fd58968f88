"""What the conformance cases do not cover: diagnostics, fixes and rules that were read, not run."""

import json

import pytest

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import apply_edits
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.edits.rename import checked_rename
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.index.documents import Document
from slash_lsp.index.links import file_links
from slash_lsp.index.references import project_texts
from slash_lsp.project.detect import prompting_host
from tests.sandbox import REGISTRY, cursor, registry

FILES = {
    "claude": ".claude/commands/a.md",
    "opencode": ".opencode/commands/a.md",
    "gemini": ".gemini/commands/a.toml",
    "codex": ".agents/skills/a/SKILL.md",
}
SKILL = "---\nname: a\ndescription: d\n---\nBody"


def headed(header, body="Body"):
    return f"---\n{header}\n---\n{body}"


def on(box, host, files):
    box.host = host
    return box.write(files)


def chat(box, text):
    return diagnose(box.snapshot(), Document(text, is_chat=True))


@pytest.mark.parametrize(
    ("host", "text", "expected"),
    [
        (
            "claude",
            headed(
                "argument-hint: [a] [b]\nallowed-tools: Bash(npm run *)",
                "$0 $1 {{.Name}} ${{ x }} $40",
            ),
            None,
        ),
        (
            "claude",
            headed(
                "description: Note: x\r\nuser-invocable: no\r\narguments: [a]",
                "$a awk '{print $1}'",
            ),
            None,
        ),
        ("claude", "Fix $1", ("argument-mismatch", "warning", "$1")),
        ("claude", "$ARGUMENTS, above all $1", ("argument-mismatch", "warning", "$1")),
        ("claude", "`awk 'NR>1 {print $1}'`", ("literal-dollar", "warning", "$1")),
        ("claude", headed('description: "open'), ("frontmatter-syntax", "warning", '"open')),
        ("claude", "---\rdescription: d\r---\rBody", ("frontmatter-syntax", "warning", "---")),
        ("claude", headed("effort: huge"), ("frontmatter-value", "warning", "huge")),
        (
            "claude",
            headed("allowed_tools: Read"),
            ("frontmatter-value", "warning", "allowed_tools"),
        ),
        ("claude", "Read @docs/gone.md.", ("missing-file", "warning", "docs/gone.md")),
        (
            "claude",
            "@team, @types/node, a@b.md, `see @x.md`, @$0.md, @.state/x.md, @~/tool/x.md, "
            "@example.com",
            None,
        ),
        ("opencode", headed("description: Note: x", "$1 $2"), None),
        ("opencode", headed("argument-hint: [a] [b]"), ("frontmatter-syntax", "error", "[a] [b]")),
        (
            "opencode",
            headed("argument-hint: [a] [b]\nx: a: b"),
            ("frontmatter-syntax", "error", "[a] [b]"),
        ),
        ("opencode", headed("description: [x]"), ("frontmatter-value", "error", "[x]")),
        ("opencode", headed("model: sonnet"), ("frontmatter-value", "error", "sonnet")),
        ("opencode", "It costs $40", ("literal-dollar", "warning", "$40")),
        ("gemini", '# prompt = 1\nprompt = """\n{{args}} !{ls {a} $1}"""\n[t]\nprompt = 2', None),
        ("gemini", "prompt = oops", ("frontmatter-syntax", "error", "oops")),
        ("gemini", 'prompt = "x"\ndescription = 3', ("frontmatter-value", "error", "3")),
        ("gemini", 'prompt = "\\u00e9\\n!{ls"', ("template-syntax", "error", "!{")),
        ("gemini", 'prompt = "Do $ARGUMENTS"', ("not-replaced", "warning", "$ARGUMENTS")),
        ("gemini", 'prompt = "@{gone.md}"', ("missing-file", "warning", "gone.md")),
        ("gemini", '\ufeffprompt = "x"', ("not-loaded", "warning", 'prompt = "x"')),
        ("codex", headed("description: a: b\nargument-hint: [a] [b]", "$1 {{"), None),
        ("codex", headed("name: a.js\ndescription: d"), ("not-loaded", "warning", "a.js")),
        ("codex", headed("name: a"), ("frontmatter-value", "error", "---")),
        ("codex", headed("name: path\ndescription: d"), ("not-loaded", "warning", "path")),
    ],
)
def test_a_files_diagnostics_follow_the_host(box, host, text, expected):
    problems = on(box, host, {FILES[host]: text}).problems(FILES[host])
    found = [
        (problem.code, problem.severity, problem.span.of(text.lstrip("\ufeff")))
        for problem in problems
    ]
    assert found == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("host", "text", "expansion"),
    [
        ("claude", "$1 then $2", "x then y"),
        ("claude", "Fix ${1}", "Fix x"),
        ("claude", "$ARGUMENTS for $5", "x y for $5"),
        ("opencode", headed("argument-hint: [a] [b]", "$1 $2"), "x y"),
        ("gemini", "prompt = 'Do $ARGUMENTS'", "Do x y"),
    ],
)
def test_fixes_follow_the_host(box, host, text, expansion):
    (problem,) = on(box, host, {FILES[host]: text}).problems(FILES[host])
    assert (
        box.write({FILES[host]: apply_edits(text, problem.fixes[0].edits)}).marks(FILES[host]) == []
    )
    assert box.expand("/a x y").text == expansion


@pytest.mark.parametrize(
    ("host", "body", "message", "expected"),
    [
        ("claude", "$ARGUMENTS", "/a it's Bob's $$ {{x}}", []),
        ("claude", "$0", "/a it's Bob's", [("argument-altered", "it's")]),
        ("claude", "$ARGUMENTS", "/a x != y", [("argument-altered", "!")]),
        ("claude", "$ARGUMENTS", "/a @gone.py", [("missing-file", "gone.py")]),
        ("opencode", "$1", "/a x y z", []),
        ("opencode", "$1", "/a it's", [("argument-altered", "it's")]),
        ("opencode", "$ARGUMENTS", "/a !`ls`", [("argument-altered", "!`ls`")]),
        ("gemini", "prompt = '{{args}}'", "/a it's $$ @{gone.md}", []),
        ("codex", headed("name: brew\ndescription: d"), "Use $brew for $5, $HOME and $other", []),
        (
            "codex",
            headed("name: brew\ndescription: d"),
            "Use $brwe",
            [("unknown-command", "$brwe")],
        ),
    ],
)
def test_chat_diagnostics_follow_the_host(box, host, body, message, expected):
    on(box, host, {FILES[host]: body})
    assert [(problem.code, problem.span.of(message)) for problem in chat(box, message)] == expected


@pytest.mark.parametrize(
    ("host", "text", "command"),
    [
        ("claude", "!`touch marker`", "touch marker"),
        ("claude", "```!\ntouch marker\n```", "touch marker"),
        ("opencode", "x!`touch marker`", "touch marker"),
        ("gemini", "prompt = '!{touch marker}'", "touch marker"),
    ],
)
def test_shell_is_named_and_never_run_even_with_trust(box, host, text, command):
    box.settings["trustScripts"] = True
    box.write({".claude/settings.json": '{"permissions": {"allow": ["Bash(touch:*)"]}}'})
    result = on(box, host, {FILES[host]: text}).expand("/a")
    assert (command in result.text, f"would run `{command}`" in result.warnings[0]) == (True, True)
    assert not box.path("marker").exists()


@pytest.mark.parametrize(("text", "warns"), [("Review $@.", True), ("a@. `@.` @.x", False)])
def test_a_dot_after_an_at_sign_is_the_projects_folder(box, text, warns):
    result = on(box, "opencode", {FILES["opencode"]: text}).expand("/a")
    assert any("project's folder" in warning for warning in result.warnings) == warns


def test_an_attachment_completes_links_and_is_not_read(box):
    text, offset = cursor("See @docs/gu‸ide.md")
    view = on(
        box, "claude", {FILES["claude"]: text, "docs/guide.md": "Secret", "docs/other.md": ""}
    ).view()
    document = Document(text, str(box.path(FILES["claude"])))
    assert [item.label for item in complete([view], document, offset).items] == ["docs/guide.md"]
    offered = complete([view], Document("/a @", is_chat=True), 4).items
    assert [item.label for item in offered if item.kind != "subagent"] == ["docs/"]
    found = [(link.reference.span, link.path) for link in file_links(view, document)]
    assert found == [((5, 18), str(box.path("docs/guide.md")))]
    result = box.expand("/a")
    assert (result.text, "`docs/guide.md`" in result.warnings[0]) == (text, True)


@pytest.mark.parametrize(
    ("host", "path", "text", "typed", "label"),
    [
        ("claude", ".claude/commands/git/pr.md", "PR", "/git:‸", "/git:pr"),
        ("opencode", ".opencode/commands/git/pr.md", "PR", "/git/‸", "/git/pr"),
        ("gemini", ".gemini/commands/git/pr.toml", "prompt = 'PR'", "/git:‸", "/git:pr"),
        ("codex", ".agents/skills/pr/SKILL.md", headed("description: PR"), "Please use $p‸", "$pr"),
    ],
)
def test_completion_and_hover_follow_the_host(box, host, path, text, typed, label):
    view = on(box, host, {path: text}).view()
    message, offset = cursor(typed)
    assert [
        item.label for item in complete([view], Document(message, is_chat=True), offset).items
    ] == [label]
    assert path in hover([view], Document(label, is_chat=True), 1).markdown
    assert complete([view], Document("/usr/", is_chat=True), 5) is None


@pytest.mark.parametrize(
    ("host", "text", "new", "target"),
    [
        ("claude", "A", "git:b", ".claude/commands/git/b.md"),
        ("opencode", "A", "git/b", ".opencode/commands/git/b.md"),
        ("gemini", "prompt = 'A'", "b", ".gemini/commands/b.toml"),
        ("codex", SKILL, "b", ".agents/skills/b"),
    ],
)
def test_rename_follows_the_host_and_stays_inside(box, host, text, new, target):
    view = on(box, host, {FILES[host]: text}).view()
    (entry,) = view.catalog.named("a")
    fix = checked_rename(box.snapshot(), view, entry, new)[1]
    assert (box.short(fix.move[1]), apply_edits(text, fix.edits)) == (
        target,
        text.replace("name: a", "name: b"),
    )
    for name in ("../b", "..:b", "..\\b", "C:\\b", "nul"):
        with pytest.raises(InputError):
            checked_rename(box.snapshot(), view, entry, name)


@pytest.mark.parametrize("name", ["out:b", "out/b"])
@pytest.mark.parametrize(
    ("host", "text"),
    [("claude", "A"), ("opencode", "A"), ("gemini", "prompt = 'A'"), ("codex", SKILL)],
)
def test_a_rename_does_not_lead_out_through_a_link(box, host, text, name):
    view = on(box, host, {FILES[host]: text}).view()
    box.write({FILES[host].rpartition("/")[0] + "/out": {"symlink": box.home}})
    with pytest.raises(InputError):
        checked_rename(box.snapshot(), view, view.catalog.named("a")[0], name)


@pytest.mark.parametrize("host", FILES)
def test_a_missing_command_is_created_in_the_hosts_format(box, host):
    on(box, host, {FILES["codex"]: headed("name: fresh1\ndescription: d")})
    message = "$fresh" if host == "codex" else "/fresh"
    path, text = chat(box, message)[0].fixes[-1].create
    assert box.write({box.short(path): text}).marks(box.short(path)) == []
    assert box.expand(message).outcome == "expanded"


@pytest.mark.parametrize(
    ("host", "files", "loser", "says"),
    [
        (
            "claude",
            {".claude/skills/a/SKILL.md": "S", "~/.claude/commands/a.md": "C"},
            "~/.claude/commands/a.md",
            "skills before file commands",
        ),
        (
            "opencode",
            {".claude/skills/a/SKILL.md": SKILL, FILES["opencode"]: "C"},
            ".claude/skills/a/SKILL.md",
            "file commands before skills",
        ),
        (
            "gemini",
            {"~/" + FILES["gemini"]: "prompt = ''", FILES["gemini"]: "prompt = ''"},
            FILES["gemini"],
            "calls this one `/workspace.a`",
        ),
        (
            "codex",
            {"~/" + FILES["codex"]: SKILL, FILES["codex"]: SKILL},
            FILES["codex"],
            "attaches none",
        ),
    ],
)
def test_each_host_settles_a_clash_its_own_way(box, cli, host, files, loser, says):
    (problem,) = on(box, host, files).problems(loser)
    assert (problem.code, says in problem.message) == ("shadowed", True)
    assert says in cli("explain", "a", "--host", host).out


def test_claude_hides_and_refuses_a_command_for_the_model_only(box):
    on(box, "claude", {".claude/commands/zzz.md": headed("user-invocable: false")})
    assert box.expand("/zzz").outcome == "error"
    assert complete([box.view()], Document("/zzz"), 4).items == []


def test_claude_runs_a_local_marketplaces_plugin_from_its_source(box):
    known = {"shop": {"source": {"source": "directory", "path": "{ROOT}/shop"}}}
    files = {
        REGISTRY: registry(kit={}, unlisted={}),
        "~/.claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}',
        "~/.claude/plugins/known_marketplaces.json": json.dumps(known),
        "/shop/.claude-plugin/marketplace.json": json.dumps(
            {"plugins": [{"name": "kit", "source": "./kit"}]}
        ),
        "/shop/kit/commands/a.md": "Source",
        "~/plugins/kit/commands/a.md": "Copy",
        "~/plugins/unlisted/commands/a.md": "Off",
    }
    assert on(box, "claude", files).expand("/kit:a").text == "Source"
    assert box.expand("/unlisted:a").outcome == "passthrough"


def test_opencode_reads_commands_from_its_config(box):
    config = '{ // mine\n "command": {"a": {"template": "Json $1"}, "b": {"template": "Lost"},}}'
    on(box, "opencode", {"opencode.json": config, ".opencode/command/b.md": "File"})
    assert (box.expand("/a x").text, box.expand("/b").text) == ("Json x", "File")
    assert box.marks("opencode.json") == [("shadowed", '"b"')]
    box.environment["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
    assert box.expand("/b").outcome == "passthrough"


def test_opencode_leaks_the_second_copy_of_a_repaired_file(box):
    text = headed("description: Note: x")
    on(box, "opencode", {".opencode/commands/a.md": text, ".opencode/commands/b.md": text})
    assert (box.expand("/a").text, box.expand("/b").text) == ("Body", text)


def test_a_gemini_skill_is_for_the_terminal_only(box):
    on(box, "gemini", {".gemini/skills/x/SKILL.md": SKILL})
    assert (box.expand("/a").text, box.expand("/a go").text) == ("Use the skill a", "go")
    assert box.expand("/a", interactive=False).outcome == "passthrough"


def test_a_codex_link_picks_one_of_two_skills(box):
    on(
        box,
        "codex",
        {
            "~/" + FILES["codex"]: SKILL + " user",
            FILES["codex"]: SKILL,
            "~/.codex/prompts/old.md": "Old",
        },
    )
    assert box.expand(f"Use [$a]({box.path('~/' + FILES['codex'])})").text.endswith("user")
    assert "no longer has custom prompts" in box.problems("~/.codex/prompts/old.md")[0].message


@pytest.mark.parametrize(
    ("path", "host"),
    [
        ("/tmp/xcsh-editor-1.md", "xcsh"),
        ("/tmp/x/claude-prompt-0a1b.md", "claude"),
        ("/tmp/1798200000000.md", "opencode"),
        ("C:\\Temp\\gemini-edit-aB3dE9\\buffer.txt", "gemini"),
        ("/u/.codex/editor/.tmpaB3dE9.md", "codex"),
        ("/notes/2026.md", None),
    ],
)
def test_an_agents_prompt_file_names_it(path, host):
    assert prompting_host(path) == host


def test_opencodes_config_is_validated_like_its_files(box):
    on(
        box,
        "opencode",
        {"opencode.json": '{"command": {"a": {"template": "A", "model": "sonnet"}}}'},
    )
    assert "provider/model" in box.expand("/a").error.message
    box.write({"opencode.json": '{"command": {"a": {"template": "A"}, "b": {"description": []}}}'})
    assert (box.expand("/a").outcome, box.marks("opencode.json")) == (
        "error",
        [("frontmatter-value", "[]")],
    )


def test_an_expansion_names_the_file_that_did_not_load(box):
    result = on(box, "gemini", {FILES["gemini"]: "prompt = 'a'\rb = 1"}).expand("/a")
    assert (result.outcome, "a.toml does not answer: Invalid TOML" in result.warnings[0]) == (
        "passthrough",
        True,
    )


@pytest.mark.parametrize("host", ["xcsh", "claude", "opencode"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(": ", ":\t"),
    ],
    ids=["bom", "crlf", "tabs"],
)
def test_a_file_as_people_save_it_gives_the_clean_files_result(box, host, save):
    name = FILES.get(host, ".xcsh/commands/a.md")
    result = on(
        box, host, {name: save(headed("description: Café\nargument-hint: <x>", "Do $ARGUMENTS"))}
    ).expand("/a é")
    assert (result.text, result.command.description, result.command.argument_hint) == (
        "Do é",
        "Café",
        "<x>",
    )
    assert box.marks(name) == []


def test_a_rename_breaks_no_link_and_edits_nothing_outside_the_project(box):
    links = {
        FILES["opencode"]: {"symlink": "../../real.md"},
        "notes.md": {"symlink": "../outside.md"},
    }
    view = on(box, "opencode", {"real.md": "A", "/outside.md": "/a", **links}).view()
    with pytest.raises(InputError, match="relative link"):
        checked_rename(box.snapshot(), view, view.catalog.named("a")[0], "sub/a")
    assert {text.document.key for text in project_texts(box.snapshot(), view, {})} == {
        str(box.path("real.md"))
    }


@pytest.mark.parametrize("host", ["codex", "opencode"])
def test_a_skill_of_a_dependency_loads_as_an_installed_one(box, host):
    box.host = host
    box.write({".agents/skills/x/node_modules/a/SKILL.md": "---\nname: a\ndescription: d\n---\nA"})
    (entry,) = (entry for entry in box.view().catalog.entries if entry.path)
    assert (entry.name, entry.status, entry.origin.is_installed) == ("a", "active", True)
