"""Paths to a skill's or plugin's own files."""

import json
from pathlib import Path

import pytest

from slash_lsp.base.text import apply_edits

SKILL, COMMAND, AGENT = "kit/skills/notes/SKILL.md", "kit/commands/go.md", "kit/agents/helper.md"
STYLE = "kit/skills/notes/references/style.md"
ROOT = "${CLAUDE_PLUGIN_ROOT}"
KIT = {
    "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    "kit/scripts/shared.sh": "",
    "kit/references/policy.md": "Policy",
    "kit/skills/notes/scripts/run.py": "",
    "kit/skills/notes/forms.md": "Forms",
    "kit/skills/notes/two words.md": "Two",
    "kit/skills/other/SKILL.md": "---\nname: other\ndescription: Does other.\n---\nOther",
    "kit/skills/other/references/theirs.md": "Theirs",
    STYLE: "Short.",
    "docs/guide.md": "Guide",
}


def headed(body, description="Does notes."):
    return f"---\ndescription: {description}\n---\n{body}\n"


def broken(box, name):
    return [problem for problem in box.problems(name) if problem.code == "broken-link"]


@pytest.fixture
def kit(box):
    box.host = "claude"
    return box.write(KIT | {SKILL: headed("Read `references/style.md`.")})


# The file, its body, what is marked, and what the fix writes there.
FIRES = [
    (SKILL, "See [setup](../setup/SKILL.md#top).", "../setup/SKILL.md", None),
    (SKILL, "# Create it:\n\n- Set `a` in [it](./old.md#top)", "./old.md", None),
    (SKILL, "Read this skill's `references/gone.md`.", "references/gone.md", None),
    (SKILL, "See [it][g].\n\n[g]: guide.md", "guide.md", None),
    (SKILL, 'Déjà vu: <img src="shot.png">', "shot.png", None),
    (SKILL, "[a](<old notes.md>)", "old notes.md", None),
    (SKILL, "[a](references/two%20words.md)", "references/two%20words.md", "two%20words.md"),
    (SKILL, "[`references/gone.md`](references/gone.md)", "references/gone.md", None),
    (SKILL, "[a](../../../nowhere/a.md)", "../../../nowhere/a.md", None),
    (SKILL, "[a](../../../docs/guide.md)", "../../../docs/guide.md", None),
    (SKILL, "Read `reference/style.md`.", "reference/style.md", "references/style.md"),
    (SKILL, "Read `references/styel.md`.", "references/styel.md", "references/style.md"),
    (SKILL, "Read `References/Style.md`.", "References/Style.md", "references/style.md"),
    (SKILL, "For forms, read FORMS.md.", "FORMS.md", "forms.md"),
    (SKILL, "## Resources\n\n- **assets/plan.yml**: A plan", "assets/plan.yml", None),
    (SKILL, "```bash\npython scripts/gone.py in.pdf\n```", "scripts/gone.py", None),
    (SKILL, "```sh\npytest\npython scripts/Run.py\n```", "scripts/Run.py", "scripts/run.py"),
    (
        SKILL,
        '!`echo "$(cat references/style.md)"`',
        "references/style.md",
        f"{ROOT}/skills/notes/references/style.md",
    ),
    (SKILL, "Validator: `python notes/check/it.py a`", "notes/check/it.py", None),
    (SKILL, "Run `${CLAUDE_SKILL_DIR}/gone.sh`.", "${CLAUDE_SKILL_DIR}/gone.sh", None),
    (SKILL, f'```sh\nbash "{ROOT}"/run.py\n```', f'{ROOT}"/run.py', None),
    (SKILL, "Run `bash scripts/shared.sh`.", "scripts/shared.sh", f"{ROOT}/scripts/shared.sh"),
    (SKILL, "!`python scripts/run.py`", "scripts/run.py", f"{ROOT}/skills/notes/scripts/run.py"),
    (
        SKILL,
        "Run `python ~/.claude/skills/notes/scripts/run.py`.",
        "~/.claude/skills/notes/scripts/run.py",
        f"{ROOT}/skills/notes/scripts/run.py",
    ),
    (COMMAND, f"Run `{ROOT}/scripts/gone.py`.", f"{ROOT}/scripts/gone.py", None),
    (COMMAND, f'```python\nopen("{ROOT}/gone.txt")\n```', f"{ROOT}/gone.txt", None),
    (COMMAND, "Run `./scripts/shared.sh`.", "./scripts/shared.sh", f"{ROOT}/scripts/shared.sh"),
    (AGENT, "Read references/policy.md.", "references/policy.md", f"{ROOT}/references/policy.md"),
    (AGENT, f"Read {ROOT}/policy.md", f"{ROOT}/policy.md", f"{ROOT}/references/policy.md"),
]
QUIET = [
    (SKILL, "[a](references/style.md#top) [b](../other/SKILL.md) [c](two%20words.md) [d](#top)"),
    (SKILL, f"Run `python scripts/run.py`, and `{ROOT}/scripts/shared.sh`."),
    (SKILL, "Update `src/index.ts` and [the docs](docs/api.md). Run `./tools/lint.sh`."),
    (SKILL, "Write it to `references/found.md`. Later, read [it](references/found.md)."),
    (SKILL, "Read `references/<topic>.md`, `references/{a,b}.md` and `references/*.md`."),
    (SKILL, "Read `references/lang-$1.md`, `<app>/scripts/a.py` and `references/phaseN.md`."),
    (SKILL, "Keep detail apart, e.g. in `references/api.md`."),
    (SKILL, "Read `references/local.md` if it exists."),
    (SKILL, "Run `{baseDir}/scripts/run.py` and `{baseDir}/scripts/shared.sh`."),
    (SKILL, "Aliases are in [the config](../../../vite.config.ts)."),
    (SKILL, "**Fix:** Create a folder:\n- Options → `references/options.md`"),
    (COMMAND, "See `references/policy.md` in this plugin."),
    (SKILL, "See `far-away`'s\n`references/a.md`, and `references/b.md` in the wiki skill."),
    (SKILL, "Create these:\n- `references/api.md`"),
    (SKILL, "<!-- [a](gone.md) -->\n\n    [b](gone.md)\n\n```md\n[c](gone.md)\n```"),
    (SKILL, "Read the `other` skill's `references/theirs.md`."),
    (SKILL, "[`references/far.md`](https://example.com/references/far.md)"),
    (SKILL, "**scripts/deploy.sh:**\n\n```sh\necho\n```"),
    (SKILL, "```sh\npytest -q\npython scripts/seed.py\ndocker build .\n```"),
    (SKILL, "```sh\n# SCRIPTS is this skill's folder of scripts\npython SCRIPTS/run.py\n```"),
    (SKILL, "- `references/rust.md`: Rust (coming)"),
    (SKILL, "Spec: [it](../specs/TICKET-ID.md)"),
    (SKILL, '```!\n# As references/style.md says\necho "Now read references/style.md"\n```'),
    (SKILL, "Follow [the project's rules](../../../../AGENTS.md)."),
    (SKILL, "```sh\ncd app\npython scripts/train.py\n```"),
    (SKILL, f"Run `node {ROOT}/dist/cli.js`, with `{ROOT}/.env.local`."),
    (SKILL, "Read `~/.claude/settings.json` and `~/.claude/skills/theirs/SKILL.md`."),
    (COMMAND, "Run `python scripts/build.py`, read `references/api.md`, and see [it](api.md)."),
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "body", "marked", "meant"), FIRES)
def test_a_path_that_fails_is_marked_once(kit, name, body, marked, meant, ending):
    text = headed(body).replace("\n", ending)
    [problem] = broken(kit.write({name: text}), name)
    assert problem.span.of(text) == marked
    if meant:
        fixed = apply_edits(text, problem.fixes[0].edits)
        assert fixed == text.replace(marked, meant)
        assert broken(kit.write({name: fixed}), name) == []


@pytest.mark.parametrize(("name", "body"), QUIET)
def test_other_paths_are_left_alone(kit, name, body):
    assert broken(kit.write({name: headed(body)}), name) == []


def test_a_skill_about_plugins_has_only_its_links_checked(kit):
    body = f"Use `references/api.md` and `{ROOT}/scripts/go.sh`. See [more](more.md)."
    kit.write({SKILL: headed(body, "Use it to create a plugin.")})
    assert kit.marks(SKILL) == [("broken-link", "more.md")]


def test_a_misnamed_folder_is_one_fault_with_one_fix(kit):
    text = headed("Read `reference/style.md` and `reference/tone.md`.")
    kit.write({SKILL: text, "kit/skills/notes/references/tone.md": "Kind"})
    [problem] = broken(kit, SKILL)
    assert apply_edits(text, problem.fixes[0].edits) == text.replace("reference/", "references/")


def test_a_missing_file_is_reported_in_the_skill_alone(kit):
    kit.write({SKILL: headed("Read `references/style.md`. Run `scripts/gone.py`.")})
    kit.write({STYLE: "Run `scripts/gone.py`."})
    assert (len(broken(kit, SKILL)), broken(kit, STYLE)) == (1, [])


def test_a_linked_file_counts_from_where_it_really_is(box):
    name, box.host = ".claude/skills/s/SKILL.md", "claude"
    box.write({"agents/a.md": headed("[B](b.md) [C](../gone/c.md)"), "agents/b.md": "B"})
    box.write({name: {"symlink": "../../../agents/a.md"}})
    assert box.marks(name) == [("broken-link", "../gone/c.md")]


def test_a_project_skill_is_not_in_home(box):
    name, box.host = ".claude/skills/s/SKILL.md", "claude"
    body = "Run `sh .claude/skills/s/go.sh`, or `sh ~/.claude/skills/s/go.sh`."
    box.write({name: headed(body), ".claude/skills/s/go.sh": ""})
    assert box.marks(name) == [("broken-link", "~/.claude/skills/s/go.sh")]


def test_a_file_variable_counts_from_its_own_file(box):
    name, box.host = ".github/prompts/a.prompt.md", "copilot"
    body = "Use #file:../../docs/guide.md, #file:./gone.md and #file:../plans/{{date}}.md"
    box.write({name: headed(body), "docs/guide.md": "Guide"})
    assert box.marks(name) == [("missing-file", "./gone.md")]


def test_check_follows_the_markdown_that_a_skill_leads_to(kit, cli):
    deeper, unread = (f"kit/skills/notes/references/{name}.md" for name in ("deeper", "unread"))
    kit.write(
        {
            STYLE: "See [more](deeper.md), `references/deeper.md` and `scripts/run.py`.",
            deeper: "[Back](style.md)\n[Gone](gone.md)",
            unread: "[Gone](gone.md)",
        }
    )
    for paths in ((), (deeper,), ("kit/skills",)):
        found = json.loads(cli("check", "--format", "json", *paths).out)["diagnostics"]
        assert [(Path(f["path"]), f["code"]) for f in found] == [(kit.path(deeper), "broken-link")]


def test_a_file_of_a_missing_skill_is_not_taken_for_this_ones(kit):
    kit.write({SKILL: headed("See [their style](../gone/references/style.md).")})
    [problem] = broken(kit, SKILL)
    assert ("Did you mean" in problem.message, problem.fixes) == (False, ())


def test_a_script_of_a_named_skill_outside_the_group(box):
    name, box.host = ".pi/skills/office/slides/SKILL.md", "pi"
    body = "Use the charts skill:\n\n```sh\npython scripts/draw.py\npython scripts/gone.py\n```"
    box.write({name: headed(body), ".pi/skills/office/slides/scripts/own.py": ""})
    box.write(
        {".pi/skills/charts/SKILL.md": headed("Draw"), ".pi/skills/charts/scripts/draw.py": ""}
    )
    assert box.marks(name) == [("broken-link", "scripts/gone.py")]


@pytest.mark.parametrize(("paths", "findings"), [(4, 4), (5, 1)])
def test_many_files_that_one_folder_lacks_are_one_finding(kit, paths, findings):
    body = "\n\n".join(f"Read `references/part-{letter}.md`." for letter in "abcde"[:paths])
    assert len(broken(kit.write({SKILL: headed(body)}), SKILL)) == findings


@pytest.mark.parametrize(("name", "findings"), [("readme-example.md", 0), ("examples.md", 1)])
def test_a_sample_document_has_links_of_its_own(kit, name, findings):
    path = f"kit/skills/notes/references/{name}"
    kit.write({SKILL: headed(f"Read `references/{name}`."), path: "![Logo](logo.png)"})
    assert len(broken(kit, path)) == findings


def test_a_skill_at_its_plugins_root_finds_the_plugins_files(box):
    box.host = "claude"
    box.write({".claude-plugin/plugin.json": '{"name": "kit"}', "scripts/a.py": ""})
    body = "Run `python scripts/a.py`."
    box.write({"SKILL.md": headed(body), "commands/go.md": headed(body)})
    assert (len(broken(box, "SKILL.md")), len(broken(box, "commands/go.md"))) == (0, 1)


@pytest.mark.parametrize(("folder", "findings"), [("templates/scripts", 0), ("tools", 1)])
def test_a_file_that_a_template_puts_in_the_project(kit, folder, findings):
    kit.write({f"kit/skills/notes/{folder}/tally.py": ""})
    kit.write({SKILL: headed("Check that `scripts/tally.py` works.")})
    assert len(broken(kit, SKILL)) == findings


@pytest.mark.parametrize(
    ("name", "text", "findings"),
    [
        ("references/tool-upstream/usage.md", "See [more](more.md).", 0),
        ("references/tool/usage.md", "See [more](more.md).", 1),
        ("examples.md", "The tables became `reference/tables.md`.", 0),
        ("examples.md", "Read `references/tables.md`.", 1),
    ],
)
def test_copied_pages_and_worked_examples(kit, name, text, findings):
    path = f"kit/skills/notes/{name}"
    assert len(broken(kit.write({SKILL: headed(f"Read `{name}`."), path: text}), path)) == findings
