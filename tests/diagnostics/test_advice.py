"""Advice that must work when it is followed, and the real faults that look the same."""

import json

import pytest

from slash_lsp.hosts.claude.permissions import find_refusal

COMMAND, SKILL = ".claude/commands/a.md", ".claude/skills/s/SKILL.md"


def headed(body, header=""):
    return f"---\ndescription: Does it.\n{header}---\n{body}"


def plugins(*names):
    return {f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name}) for name in names}


def found(box, name, text, files=None):
    box.host = "claude"
    return box.write({**(files or {}), name: text}).problems(name)


# As Claude Code answers. None: it runs. No programs: only a bare `Bash` lets it run.
@pytest.mark.parametrize(
    ("line", "programs"),
    [
        ('echo "in $(pwd)" | head -1', None),
        ('echo "in $(pwd || ls)"', None),
        ('cat "$(git rev-parse --show-toplevel)/a"', None),
        ("echo \"in $(echo 'a|b')\"", None),
        ('tool "$(pwd)/a"', ["tool"]),
        ('tool && echo "at $(tool -v)" || echo no', ["tool", "echo"]),
        ('echo "at $(ls "$(tool)/a")"', ["echo", "ls", "tool"]),
        ('grep x "$(pwd)/a"', ["grep"]),
        ('[[ -f "$(pwd)/a" ]]', None),
        ('[ -f "$(tool)/a" ]', ["[", "tool"]),
        ("export x=1; ls", ["export"]),
        ('echo "at $(tool -v 2>/dev/null | head -1)"', []),
        ('echo "at $(pwd | head -1 || ls)"', []),
        ('echo "at $(pwd; ls)"', []),
        ('echo "v$(pwd)"', []),
        ('echo "$(pwd) $(date)"', []),
        ('find "$(pwd)/a"', []),
        ('top=$(pwd); echo "in $top"', []),
        ("x=1; ls", []),
    ],
)
def test_the_rules_that_a_nested_command_needs(line, programs):
    refusal = find_refusal(line, [])
    rules = None if programs is None else tuple(f"Bash({name}:*)" for name in programs)
    assert (refusal and refusal.rules) == rules
    assert bool(find_refusal(line, rules or ())) == (programs == [])
    assert not find_refusal(line, ["Bash"])


@pytest.mark.parametrize(("name", "count"), [("notes", 0), ("gone", 1)])
def test_a_subagent_preloads_another_plugins_skill(box, name, count):
    files = plugins("one", "two") | {"two/skills/notes/SKILL.md": headed("Note.")}
    problems = found(box, "one/agents/a.md", headed("Go.", f"skills: [{name}]\n"), files)
    assert [problem.code for problem in problems] == ["dead-reference"] * count


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("Each $1 saved on rent is profit.", "literal-dollar"),
        ("Run the script with:\n\n- `$1`: the input\n- `$2`: the output", "literal-dollar"),
        ("Leave tokens such as `%d` or `$1` untouched.", "literal-dollar"),
        ("You start at $0. Top up (minimum $5), or they give you $4.", "literal-dollar"),
        ("Copy $0 to $2.", "argument-mismatch"),
        ("Use the open branch (or give its name as `$1`).", "argument-mismatch"),
        ("Fix issue $1.", "argument-mismatch"),
        ("1. Copy `$1` to `$2`", "argument-mismatch"),
        ("**Branch:** $1", "argument-mismatch"),
        ("`$1` is the first argument.", "argument-mismatch"),
        ("$1 names the branch. The rest of $ARGUMENTS is a note.", "argument-mismatch"),
    ],
)
def test_a_skill_without_a_hint_must_show_that_it_takes_arguments(box, body, code):
    assert [problem.code for problem in found(box, SKILL, headed(body))] == [code]


@pytest.mark.parametrize(("name", "header"), [(COMMAND, ""), (SKILL, "argument-hint: <x>\n")])
def test_a_command_or_a_hint_needs_no_such_evidence(box, name, header):
    (problem,) = found(box, name, headed("$1 needs a review.", header))
    assert problem.code == "argument-mismatch"


@pytest.mark.parametrize(("body", "is_offered"), [("Note $1.", True), ("Copy $1 to $2.", False)])
def test_a_lone_number_may_stand_for_all_the_arguments(box, body, is_offered):
    (problem,) = found(box, COMMAND, body)
    assert ("`$ARGUMENTS`" in problem.message) == is_offered


@pytest.mark.parametrize(
    ("name", "opening", "advice"),
    [
        (SKILL, "", "`${CLAUDE_SKILL_DIR}`"),
        ("kit/commands/a.md", "", "`${CLAUDE_PLUGIN_ROOT}`"),
        (SKILL, "#!/bin/sh\n", "`\\$0`"),
        (COMMAND, "", "`\\$0`"),
    ],
)
def test_a_block_that_looks_for_its_own_folder(box, name, opening, advice):
    body = f'Do $ARGUMENTS.\n```bash\n{opening}cd "$(dirname "$0")"\n```'
    (problem,) = found(box, name, headed(body), plugins("kit"))
    assert advice in problem.message
    assert bool(problem.fixes) == (advice == "`\\$0`")


@pytest.mark.parametrize("name", [SKILL, COMMAND])
def test_only_a_skill_can_bundle_its_examples(box, name):
    (problem,) = found(box, name, headed("```markdown\nStatus: !`git status`\n```"))
    assert ("bundled file" in problem.message) == (name == SKILL)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Its sibling `/kit:tidy` is **deferred** for now.", ["hint"]),
        ("Mark it for `/kit:tidy` (future skill).", ["hint"]),
        ("Mark it for a future `/kit:tidy`.", ["hint"]),
        ("Mark it for `/kit:tidy` (out of scope).", ["hint"]),
        ("Cleaning is out of scope, so run `/kit:tidy`.", ["warning"]),
        ("Run `/kit:tidy` on deferred items.", ["warning"]),
        ('hand_over(subagent_type="kit:tidy")', []),
        ('Task(prompt="Go", subagent_type="kit:tidy")', ["warning"]),
        ('Start it (subagent_type="kit:tidy").', ["warning"]),
    ],
)
def test_a_name_that_is_not_there_to_be_called(box, body, expected):
    files = plugins("kit") | {"kit/commands/go.md": "Go."}
    problems = found(box, "kit/commands/a.md", f"See `/kit:go`.\n\n{body}", files)
    assert [problem.severity for problem in problems] == expected


@pytest.mark.parametrize(("owner", "count"), [("house-style", 0), ("my-notes", 1)])
@pytest.mark.parametrize("files", [{}, {"kit/references/tone.md": "Tone."}])
def test_a_path_in_a_skill_that_is_named_after_it(box, files, owner, count):
    text = headed(f"See `references/tone.md` in `{owner}`.")
    assert len(found(box, "kit/skills/my-notes/SKILL.md", text, plugins("kit") | files)) == count


@pytest.mark.parametrize(
    ("line", "severity"), [("prompt: $ARGUMENTS", "hint"), ("git log $ARGUMENTS", "warning")]
)
def test_arguments_as_a_noun_in_a_block_of_a_plugin_for_two_agents(box, cli, line, severity):
    manifest = json.dumps({"name": "kit", "skills": "./skills/"})
    box.write(plugins("kit") | {"kit/.codex-plugin/plugin.json": manifest})
    box.write({"kit/skills/s/SKILL.md": headed(f"Send:\n```\n{line}\n```", "name: s\n")})
    box.host = None
    report = json.loads(cli("check", "--format", "json").out)["diagnostics"]
    assert [each["severity"] for each in report if each["code"] == "not-replaced"] == [severity]


@pytest.mark.parametrize(
    ("written", "meant"), [("DATA_DIR", "DATA"), ("ROOT_DIR", "ROOT"), ("DIR", "ROOT")]
)
def test_an_invented_variable_gets_the_one_that_it_starts_with(box, written, meant):
    name = "kit/commands/a.md"
    (problem,) = found(box, name, headed(f"List ${{CLAUDE_PLUGIN_{written}}}/"), plugins("kit"))
    assert f"Use `${{CLAUDE_PLUGIN_{meant}}}`." in problem.message


@pytest.mark.parametrize(
    ("late", "code"),
    [
        ("Plans: $10, $20, $30, $40, $50.\n" + "Sell. " * 50 + "Each $1 in", "literal-dollar"),
        ("Each $1 in", "argument-mismatch"),
        ('```sh\nIN="$1"\nshift\n```', "literal-dollar"),
        ("```sh\nfind . -exec sh -c '\n  IN=$1\n' sh {} +\n```", "literal-dollar"),
        ('```sh\nIN="$1"\nls\n```', "argument-mismatch"),
        ('```sh\nf() {\n  local a=b\n\n  echo "$1"\n}\n```', "literal-dollar"),
        ('```sh\n#!/bin/sh\n# Usage: ./a.sh in\nIN="$1"\n```', "literal-dollar"),
        ('```sh\n#!/bin/sh\nIN="$1"\n```', "argument-mismatch"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_hinted_command_may_hold_prices_and_scripts(box, late, code):
    hint = "argument-hint: <a>" if "Each" in late else "argument-hint: <a> <b>"
    text = f"---\n{hint}\n---\n" + "Plan. " * 300 + f"\n\n{late}\n"
    assert [problem.code for problem in found(box, ".claude/commands/a.md", text)] == [code]


@pytest.mark.parametrize(
    ("usage", "code"), [("/a <folder>", "argument-mismatch"), ("/a", "literal-dollar")]
)
def test_a_usage_line_shows_that_a_number_is_an_argument(box, usage, code):
    text = headed(f'```sh\ncd "$1"\n```\n\n```\n{usage}\n```')
    assert [problem.code for problem in found(box, ".claude/commands/a.md", text)] == [code]


@pytest.mark.parametrize(
    ("header", "late"),
    [
        ("argument-hint: <version>", "```sh\ndocker exec app sh -c 'migrate $0'\n```"),
        ("model: opus", "Write the quote for customer $0."),
    ],
)
def test_a_late_first_argument_is_meant(box, header, late):
    text = f"---\n{header}\n---\nPlans: $10, $20, $30, $40, $50.\n" + "Plan. " * 300 + f"\n\n{late}"
    assert "$0" not in [p.span.of(text) for p in found(box, ".claude/commands/a.md", text)]
