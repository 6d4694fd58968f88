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
    "docs/setup.sh": "",
    "kit/README.md": "Kit",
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
    (SKILL, "Run `sh ../../../docs/setup.sh`.", "../../../docs/setup.sh", None),
    (SKILL, "- `scripts/run.py`: Runs\n- `scripts/undo.py`: Undoes", "scripts/undo.py", None),
    (SKILL, "Run `python {baseDir}/scripts/gone.py`.", "{baseDir}/scripts/gone.py", None),
    (SKILL, "```md\n# A\n```\n[it](gone.md)\n```sh\nls\n```", "gone.md", None),
    (STYLE, "[Forms](../forms.md), [tone](../tone.md)", "../tone.md", None),
    (STYLE, "[Forms](old/forms.md)", "old/forms.md", "../forms.md"),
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
# Likely faults, with no evidence that the file is the author's or that the model needs it.
HINTS = [
    (SKILL, "[a](../../../docs/guide.md)", "../../../docs/guide.md"),
    (SKILL, "| Relative | `references/guide.md` | Works |", "references/guide.md"),
    (SKILL, "## Kinds of link\n\n- `../sibling/SKILL.md`: Beside", "../sibling/SKILL.md"),
    (SKILL, "This text is rebuilt by `bash scripts/shared.sh`.", "scripts/shared.sh"),
    (SKILL, "See `skills/other/references/theirs.md`.", "skills/other/references/theirs.md"),
    (COMMAND, "See `skills/notes/SKILL.md`.", "skills/notes/SKILL.md"),
    (COMMAND, f"The count is in `{ROOT}/state.json`.", f"{ROOT}/state.json"),
    (COMMAND, 'Run `sh "$OTHER_PLUGIN_ROOT/scripts/a.sh"`.', "$OTHER_PLUGIN_ROOT/scripts/a.sh"),
    (SKILL, "Run `node ${CHARTS_SKILL_DIR}/scripts/a.js`.", "${CHARTS_SKILL_DIR}/scripts/a.js"),
    (STYLE, "[Top](style.md), [changes](../CHANGELOG.md)", "../CHANGELOG.md"),
    (SKILL, "Run `python skills/notes/scripts/run.py`.", "skills/notes/scripts/run.py"),
    (SKILL, "Fixed in `skills/notes/scripts/old.py`.", "skills/notes/scripts/old.py"),
    (SKILL, "```sh\npython scripts/notes/run.py\n```", "scripts/notes/run.py"),
    (COMMAND, "For more, see [the README](../README.md).", "../README.md"),
    (STYLE, "Please read [the rules](CONTRIBUTING.md).", "CONTRIBUTING.md"),
    (STYLE, "```sh\nnode scripts/migrate.js\n```", "scripts/migrate.js"),
]
QUIET = [
    (SKILL, "| `resources/server.py` | `references/style.md` |"),
    (SKILL, "Read the rules in @/plugins/far/writer.md. For a quick start, see skill.md."),
    (SKILL, "The project's `scripts/dev.sh` starts the server."),
    (SKILL, "## Reference implementation\n\n- `scripts/repair.py`: Uses all of this"),
    (SKILL, "### scripts/affected.sh"),
    (SKILL, "Request: shorten `Load references/steps.md before you start.`"),
    (SKILL, 'The user asks: "Please read references/steps.md and sum it up."'),
    (SKILL, "```markdown\n# Tool\n```sh\nls\n```\n[Log in](login.md)\n```"),
    (SKILL, "Each skill has `<skill-dir>/cases.json`. Run `bash $SKILL_DIR/run.sh`."),
    (SKILL, "Skills: !`find . -name 'SKILL.md'`"),
    (SKILL, "Run `sh ~/.claude/plugins/marketplaces/shop/kit/scripts/shared.sh`."),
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
    assert (problem.span.of(text), problem.severity) == (marked, "warning")
    if meant:
        fixed = apply_edits(text, problem.fixes[0].edits)
        assert fixed == text.replace(marked, meant)
        assert broken(kit.write({name: fixed}), name) == []


@pytest.mark.parametrize(("name", "body", "marked"), HINTS)
def test_a_path_without_evidence_is_a_hint(kit, name, body, marked):
    text = headed(body)
    [problem] = broken(kit.write({name: text}), name)
    assert (problem.span.of(text), problem.severity) == (marked, "hint")


def test_a_skills_readme_is_for_those_who_install_it(kit):
    name = "kit/skills/notes/README.md"
    kit.write({SKILL: headed("See README.md.")})
    kit.write({name: "```sh\npython ~/.claude/skills/notes/scripts/run.py\n```"})
    assert [problem.severity for problem in broken(kit, name)] == ["hint"]


@pytest.mark.parametrize(("body", "severity"), [("Run `{}`.", "hint"), ("!`{}`", "warning")])
def test_a_script_of_a_repository_that_is_a_plugin(box, body, severity):
    box.host, name = "claude", "commands/go.md"
    box.write({".claude-plugin/plugin.json": '{"name": "kit"}', "scripts/a.py": ""})
    box.write({name: headed(body.format("python scripts/a.py"))})
    assert [problem.severity for problem in broken(box, name)] == [severity]


@pytest.mark.parametrize(("folder", "findings"), [(".evals/old", 0), (".archive", 0), (".new", 1)])
def test_a_skill_that_is_set_aside(kit, cli, folder, findings):
    kit.write({f"kit/{folder}/draft/SKILL.md": headed("Read `references/gone.md`.")})
    assert len(json.loads(cli("check", "--format", "json").out)["diagnostics"]) == findings


def test_a_skill_that_is_named_like_its_plugin_has_its_own_files(kit):
    name = "kit/skills/kit/SKILL.md"
    body = "```sh\ncp ~/.claude/skills/kit/templates/a.ts src/\n```"
    assert broken(kit.write({name: headed(body), "kit/skills/kit/templates/a.ts": ""}), name) == []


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


@pytest.mark.parametrize("path", ["../gone/references/style.md", "../../group/gone/forms.md"])
def test_a_file_of_a_missing_skill_is_not_taken_for_this_ones(kit, path):
    kit.write({SKILL: headed(f"See [their style]({path}).")})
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


@pytest.mark.parametrize(("tested", "findings"), [("scripts/tidy.py", 0), ("tools/tidy.py", 1)])
def test_a_file_that_the_text_first_tests_for(kit, tested, findings):
    body = f"Check if `{tested}` exists. If so:\n\n```bash\npython3 scripts/tidy.py\n```"
    kit.write({SKILL: headed(body), "kit/skills/notes/scripts/other.py": ""})
    assert len(broken(kit, SKILL)) == findings


@pytest.mark.parametrize(("part", "findings"), [("print", 0), ("web", 1)])
def test_a_part_of_a_skill_counts_from_its_own_folder(kit, cli, part, findings):
    parts, page = "kit/skills/notes/parts", "print/references/paper.md"
    kit.write({SKILL: headed(f"Read `parts/{page}`."), f"{parts}/{part}/references/ink.md": ""})
    kit.write({f"{parts}/{page}": "See `references/ink.md`."})
    assert cli("check").out.count("[broken-link]") == findings
