"""The rules for what fails on a real agent: where each fires, where it must not, and its fix."""

import json

import pytest

from slash_lsp.base.text import apply_edits

A = ".claude/commands/a.md"
SKILL = ".claude/skills/s/SKILL.md"
OPENCODE = ".opencode/commands/a.md"
GEMINI = ".gemini/commands/a.toml"
NEIGHBOURS = {
    ".claude/commands/dev/review.md": "Review",
    ".claude/commands/dev/ship-it.md": "Ship",
    ".claude/commands/ops/health.md": "Check",
    ".claude/commands/plain.md": "Plain",
    ".claude/skills/s/references/forms.md": "Forms",
    "docs/guide.md": "Guide",
}


def headed(header, body="Body"):
    return f"---\n{header}\n---\n{body}"


def toml(prompt):
    return f"prompt = '''{prompt}'''"


def laid_out(box, name, text):
    box.host = {OPENCODE: "opencode", GEMINI: "gemini"}.get(name, "claude")
    return box.write(NEIGHBOURS | {name: text})


# The file, its text, the code, what is marked, and the text after the first fix.
FIRES = [
    (
        A,
        "!`npm test -s`",
        "shell-refused",
        "!`npm test -s`",
        headed("allowed-tools: Bash(npm test:*)", "!`npm test -s`"),
    ),
    (
        A,
        headed("allowed-tools: Read", "!`gh pr view | head`"),
        "shell-refused",
        "!`gh pr view | head`",
        headed("allowed-tools: Read, Bash(gh pr view:*)", "!`gh pr view | head`"),
    ),
    (
        A,
        headed("allowed-tools: [Read]", "!`make`"),
        "shell-refused",
        "!`make`",
        headed('allowed-tools: [Read, "Bash(make:*)"]', "!`make`"),
    ),
    (
        A,
        headed("allowed-tools:\n  - Read\nmodel: m", "!`make`"),
        "shell-refused",
        "!`make`",
        headed('allowed-tools:\n  - Read\n  - "Bash(make:*)"\nmodel: m', "!`make`"),
    ),
    (
        A,
        headed("allowed-tools: 'Read'", "!`ls > out`"),
        "shell-refused",
        "!`ls > out`",
        headed('allowed-tools: "Read, Edit(out)"', "!`ls > out`"),
    ),
    (
        A,
        headed("allowed-tools: Bash(cat:*)", "!`cat ~/x`"),
        "shell-refused",
        "!`cat ~/x`",
        headed("allowed-tools: Bash(cat:*), Read(~/x)", "!`cat ~/x`"),
    ),
    (
        A,
        headed("allowed-tools: Bash(git:*)", "!`git log $(git tag)`"),
        "shell-refused",
        "!`git log $(git tag)`",
        None,
    ),
    (
        A,
        headed("allowed-tools: bash", "```!\nmake\n```"),
        "shell-refused",
        "```!\nmake\n```",
        headed("allowed-tools: bash, Bash(make:*)", "```!\nmake\n```"),
    ),
    (A, "Write `` !`date` `` there.", "accidental-shell", "!`date`", "Write `` ! `date` `` there."),
    (
        A,
        "For example:\n```\n!`date`\n```",
        "accidental-shell",
        "!`date`",
        "For example:\n```\n! `date`\n```",
    ),
    (OPENCODE, "Use `save!` or `load`.", "accidental-shell", "!` or `", "Use `save! ` or `load`."),
    (A, "In ${CLAUDE_SKILL_DIR}/x", "not-replaced", "${CLAUDE_SKILL_DIR}", None),
    (
        SKILL,
        "In ${CLAUDE_SKILL_ROOT}/x",
        "not-replaced",
        "${CLAUDE_SKILL_ROOT}",
        "In ${CLAUDE_SKILL_DIR}/x",
    ),
    (
        A,
        "In $CLAUDE_PROJECT_DIR/x",
        "not-replaced",
        "$CLAUDE_PROJECT_DIR",
        "In ${CLAUDE_PROJECT_DIR}/x",
    ),
    (A, "- State: `!git status`", "not-replaced", "`!git status`", "- State: !`git status`"),
    (GEMINI, toml("Fix $1."), "not-replaced", "$1", toml("Fix {{args}}.")),
    (GEMINI, toml("See !`ls`"), "not-replaced", "!`ls`", toml("See !{ls}")),
    (
        GEMINI,
        toml("See @docs/guide.md."),
        "not-replaced",
        "@docs/guide.md",
        toml("See @{docs/guide.md}."),
    ),
    (A, "Then `/dev:reviw`.", "dead-reference", "/dev:reviw", "Then `/dev:review`."),
    (A, "Next: /ops:review x", "dead-reference", "/ops:review", "Next: /dev:review x"),
    (A, "- `/ship-it` releases", "dead-reference", "/ship-it", "- `/dev:ship-it` releases"),
    (A, "Use `/project:plain`", "dead-reference", "/project:plain", "Use `/plain`"),
    (SKILL, "[Forms](Forms.md#top)", "broken-link", "Forms.md", "[Forms](references/forms.md#top)"),
    (SKILL, '![x](a%20b.png "title")', "broken-link", "a%20b.png", None),
    (
        A,
        headed("tool_access: [Read]"),
        "frontmatter-value",
        "tool_access",
        headed("allowed-tools: [Read]"),
    ),
    (SKILL, headed(f"description: {'x' * 1537}"), "frontmatter-value", "xx", None),
    (OPENCODE, headed("agent: Plan"), "frontmatter-value", "Plan", headed("agent: plan")),
    (
        A,
        headed('argument-hint: "[a]" or "[b]"'),
        "frontmatter-syntax",
        '"[a]" or "[b]"',
        headed('argument-hint: \'"[a]" or "[b]"\''),
    ),
    (
        A,
        headed("allowed-tools: [Read, Grep"),
        "frontmatter-syntax",
        "[Read, Grep",
        headed("allowed-tools: [Read, Grep]"),
    ),
    (
        A,
        headed("description: |\n  d\nargument-hint: [a] [b]"),
        "frontmatter-syntax",
        "[a] [b]",
        headed('description: |\n  d\nargument-hint: "[a] [b]"'),
    ),
    (A, headed("description: a --- b"), "frontmatter-syntax", "---", None),
    (
        GEMINI,
        'a = 1\nprompt = """\nGo\n',
        "frontmatter-syntax",
        '"""',
        'a = 1\nprompt = """\nGo\n"""\n',
    ),
    (GEMINI, 'promt = "Go"', "frontmatter-value", "promt", 'prompt = "Go"'),
    (A, "```yaml\nto: $1\n```", "literal-dollar", "$1", "```yaml\nto: \\$1\n```"),
    (
        A,
        '```bash\nif [ "$1" = x ]; then :; fi\n```',
        "literal-dollar",
        "$1",
        '```bash\nif [ "\\$1" = x ]; then :; fi\n```',
    ),
    (A, "It costs $0.", "literal-dollar", "$0", "It costs \\$0."),
    (A, "Fix issue $1.", "argument-mismatch", "$1", "Fix issue $0."),
    (
        A,
        headed("argument-hint: <n>", "```sh\ngh issue view $1\n```"),
        "argument-mismatch",
        "$1",
        None,
    ),
    (A, "Follow @docs/style.md and @docs/guide.md.", "missing-file", "docs/style.md", None),
]
QUIET = [
    (A, '!`git diff --stat | tail -1` and !`cat a 2>/dev/null || echo "none $(pwd)"`'),
    (A, headed("allowed-tools: Bash(npm run *) Bash(./x.sh)", "!`npm run a && ./x.sh`")),
    (A, headed("allowed-tools: Bash(gh pr view:*)", "!`gh pr $ARGUMENTS`")),
    (A, "The diff:\n```diff\n!`git diff`\n```"),
    (A, "Wow!`make`, `if !` and `x`, and ! `make`."),
    (A, "Avoid `!important`. The user can type: `!git status`"),
    (
        SKILL,
        "`${CLAUDE_PLUGIN_ROOT}`, as in ${CLAUDE_PLUGIN_ROOT}/x. ${CLAUDE_CONFIG_DIR}",
    ),
    (GEMINI, toml("{{args}} costs $1/month. !{awk '{print $1}' x} @team\n```sh\necho $1\n```")),
    (A, "Use `/dev:*`, /dev:<name>, `/dev:command-name`, /dev/null and https://x.test/dev:y"),
    (A, "Call `/health`, the endpoint. It serves `/review`.\n```yaml\n  /ship-it:\n```"),
    (
        SKILL,
        "[a](references/) [b](docs/guide.md) [c](../other/x.md) [d](url) "
        "[e](mailto:a@b.c) `[f](g.md)`",
    ),
    (A, headed("tools: [claude, cursor]\ndecryption: aes\ndescriptions: [a, b]\nmetadata: x")),
    (A, headed("name: {{NAME}}\ndescription: {{DESCRIPTION}}", "Then `/dev:deploy`.")),
    (A, "Use =B5*(1+$B$6), or US$1."),
    (A, "Read these, if they exist:\n- @docs/a.md\n- @docs/b.md"),
    (A, "Settings: @package.json, @next.config.js, and @docs/guide.md"),
    (A, "Read @product/vision.md and @product/plan.md"),
    ("~/" + A, "Follow @docs/style.md."),
]


@pytest.mark.parametrize(("name", "text", "code", "marked", "fixed"), FIRES, ids=range(len(FIRES)))
def test_fires_and_its_fix_clears_it(box, name, text, code, marked, fixed):
    assert laid_out(box, name, text).marks(name) == [(code, marked)]
    fixes = box.problems(name)[0].fixes
    assert (apply_edits(text, fixes[0].edits) if fixes else None) == fixed
    assert not fixed or box.write({name: fixed}).marks(name) == []


@pytest.mark.parametrize(("name", "text"), QUIET, ids=range(len(QUIET)))
def test_stays_quiet(box, name, text):
    assert laid_out(box, name, text).marks(name) == []


@pytest.mark.parametrize("folder", ["~/.claude", ".claude"])
def test_the_agents_settings_grant_shell_too(box, folder):
    settings = json.dumps({"permissions": {"allow": ["Bash(make:*)"]}})
    laid_out(box, A, "!`make` !`npm test`").write({f"{folder}/settings.json": settings})
    assert box.marks(A) == [("shell-refused", "!`npm test`")]


@pytest.mark.parametrize(
    ("files", "exists"),
    [
        ({"opencode.json": '{"agent": {"x": {}}}'}, True),
        ({"~/.config/opencode/mode/x.md": ""}, True),
        ({".opencode/agent/y.md": headed("name: x")}, True),
        ({".opencode/plugin/adds-agents.js": ""}, True),
        ({".opencode/agents/x.md": headed("disable: true")}, False),
        ({".opencode/agents/d/x.md": "", ".claude/agents/x.md": ""}, False),
    ],
)
def test_where_an_opencode_agent_may_be_defined(box, files, exists):
    laid_out(box, OPENCODE, headed("agent: x")).write(files)
    assert (box.expand("/a").outcome == "expanded", box.marks(OPENCODE) == []) == (exists, exists)


def test_a_readme_that_loads_gets_a_hint(box):
    (problem,) = laid_out(box, name := ".claude/commands/dev/README.md", "About").problems(name)
    assert (problem.code, problem.severity) == ("stray-file", "hint")
    assert "`/dev:README`" in problem.message


def test_a_flat_skill_is_not_loaded_and_can_be_moved(box):
    laid_out(box, name := ".claude/skills/flat.md", "Text").write({".claude/skills/NOTES.md": ""})
    (problem,) = box.problems(name)
    assert (problem.code, box.short(problem.fixes[0].move[1])) == (
        "not-loaded",
        ".claude/skills/flat/SKILL.md",
    )
    assert box.marks(".claude/skills/NOTES.md") == []


def test_a_clash_with_a_gemini_built_in_names_it(box):
    box.host, name = "gemini", ".gemini/commands/help.toml"
    assert (
        "A built-in command is also called `/help`"
        in box.write({name: toml("H")}).problems(name)[0].message
    )


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("!`wc -l < ~/x.txt`", [("shell-refused", "!`wc -l < ~/x.txt`")]),
        ("!`wc -l < x.txt`", []),
        ("Plans: $2 per task.", [("literal-dollar", "$2")]),
        ("Plans: $3/M.", [("literal-dollar", "$3")]),
        (
            "---\nallowed-tools: Read, bash, Bash(npm read x)\n---\nA",
            [("frontmatter-value", "bash")],
        ),
        ("---\n#\tslash-lsp:\tignore[literal-dollar]\n---\nIt costs $5.", []),
        ("Plain".encode("utf-16"), [("not-loaded", "")]),
    ],
)
def test_what_claude_code_does_with_a_file(box, text, marks):
    box.host = "claude"
    assert box.write({".claude/commands/a.md": text}).marks(".claude/commands/a.md") == marks


def test_a_skill_may_attach_a_file_of_its_own(box):
    box.host = "claude"
    box.write({".claude/skills/s/SKILL.md": "Read @n.md now", ".claude/skills/s/n.md": ""})
    assert box.marks(".claude/skills/s/SKILL.md") == []


def test_a_dead_reference_suggests_its_own_namespace_and_no_other_action(box):
    box.host = "claude"
    names = ("web/web-optimize", "db/optimize", "web/create-ticket")
    box.write({f".claude/commands/{name}.md": "A" for name in names})
    box.write({".claude/commands/a.md": "Run /web:optimize, then /web:update-ticket"})
    advice = [problem.message.split(". ")[-1] for problem in box.problems(".claude/commands/a.md")]
    assert advice == ["Did you mean `/web:web-optimize`?", "Add it, or remove this."]
