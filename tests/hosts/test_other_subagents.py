"""Subagents on OpenCode, Gemini CLI, Codex and Copilot. Their recordings are in conformance/."""

import pytest

from slash_lsp.base.text import apply_edits

SCOUT = ".opencode/agents/scout.md"
GEMINI = ".gemini/agents/scout.md"
ROLE = ".codex/agents/scout.toml"
DRAFTER = ".github/agents/drafter.agent.md"
NAMED = "name: scout\ndescription: Looks.\n"
WHOLE_ROLE = 'name = "scout"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n'


def markdown(header):
    return f"---\n{header.strip()}\n---\nLook.\n"


def only_problem(box, name):
    (problem,) = box.problems(name)
    return problem


def fixed(box, name):
    box.write(
        {name: apply_edits(box.path(name).read_text(), only_problem(box, name).fixes[0].edits)}
    )
    return box.problems(name)


def statuses(box):
    return {box.short(part.path): part.status for part in box.view().catalog.parts if part.path}


class TestOpenCode:
    @pytest.fixture(autouse=True)
    def hello(self, box):
        box.host = "opencode"
        box.write({".opencode/commands/hello.md": "Say hello."})

    @pytest.mark.parametrize(
        ("header", "marked"),
        [
            ("color: green", "green"),
            ("mode: Subagent", "Subagent"),
            ("tools: [read]", "[read]"),
            ("steps: 1.5", "1.5"),
            ("description:", "description"),
            ("permission: {webfetch: {'*': allow}}", "{webfetch: {'*': allow}}"),
            ("disable: true\ncolor: green", "green"),
        ],
    )
    def test_a_wrong_value_breaks_every_command_and_is_reported_once(self, box, header, marked):
        box.write({SCOUT: markdown(header)})
        assert box.marks(SCOUT) == [("frontmatter-value", marked)]
        assert "fails on every command" in only_problem(box, SCOUT).message
        assert box.problems(".opencode/commands/hello.md") == []
        result = box.expand("/hello")
        assert result.outcome == "error" and "scout.md" in str(result.error)

    def test_an_unquoted_colour_is_quoted(self, box):
        box.write({SCOUT: markdown("color: #00ff00")})
        assert fixed(box, SCOUT) == []
        assert box.expand("/hello").text == "Say hello."

    def test_a_wrong_mode_is_only_dropped(self, box):
        box.write({".opencode/modes/old.md": markdown("color: green")})
        assert "drops this agent" in only_problem(box, ".opencode/modes/old.md").message
        assert box.expand("/hello").text == "Say hello."

    def test_invalid_yaml_loses_the_permissions(self, box):
        box.write({SCOUT: markdown("permission:\n  edit: deny\n bash: deny")})
        assert "loses its permissions" in only_problem(box, SCOUT).message
        assert statuses(box) == {SCOUT: "active"}

    def test_a_model_needs_its_provider(self, box):
        box.write({SCOUT: markdown("model: sonnet")})
        assert box.marks(SCOUT) == [("frontmatter-value", "sonnet")]

    def test_the_configuration_is_judged_but_for_its_references(self, box):
        agents = '{"a": {"color": "green"}, "b": {"color": "{env:COLOR}"}}'
        box.write({"opencode.json": f'{{"agent": {agents}}}'})
        assert box.marks("opencode.json") == [("frontmatter-value", '"green"')]

    def test_merged_agents_are_quiet(self, box):
        box.write({SCOUT: markdown(NAMED), "opencode.json": '{"agent": {"scout": {"steps": 3}}}'})
        assert statuses(box) == {SCOUT: "active", "opencode.json": "shadowed"}
        assert box.problems(SCOUT) == box.problems("opencode.json") == []

    def test_a_command_fails_once_its_agent_is_disabled(self, box):
        box.write({SCOUT: markdown(NAMED), ".opencode/commands/go.md": markdown("agent: scout")})
        assert box.expand("/go").text == "Look."
        box.write({"opencode.json": '{"agent": {"scout": {"disable": true}}}'})
        assert box.expand("/go").outcome == "error"
        assert "no agent `scout`" in only_problem(box, ".opencode/commands/go.md").message


class TestGemini:
    @pytest.fixture(autouse=True)
    def host(self, box):
        box.host = "gemini"

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("Look.", "does not start with a header"),
            (markdown("model: m"), "no `name` and no `description`"),
            (markdown("name: Scout\ndescription: d"), "lower-case"),
            (markdown(NAMED + "color: red\nskills: [a]"), "takes no `color, skills`"),
            (markdown(NAMED + "tools: Read, Grep"), "a list of names"),
            (markdown(NAMED + "tools: [mcp__db__query]"), "no tool `mcp__db__query`"),
            (markdown("name: scout\ndescription: Use when: asked"), "Invalid YAML"),
        ],
    )
    def test_a_dropped_file_has_one_finding(self, box, text, cause):
        box.write({GEMINI: text})
        message = only_problem(box, GEMINI).message
        assert cause in message and "drops this subagent" in message
        assert statuses(box) == {GEMINI: "not-loaded"}

    @pytest.mark.parametrize("line", ["tools: [Read, glob, 'Bash']", "maxTurns: 3"])
    def test_a_fix_makes_it_load(self, box, line):
        box.write({GEMINI: markdown(NAMED + line)})
        assert fixed(box, GEMINI) == []
        assert statuses(box) == {GEMINI: "active"}

    @pytest.mark.parametrize(
        "header",
        [
            "name: far\nagent_card_url: https://example.com/card",
            "- name: far\n  agent_card_url: https://example.com/card",
        ],
    )
    def test_remote_agents_are_quiet(self, box, header):
        box.write({GEMINI: markdown(header), ".gemini/agents/_notes.md": "Notes."})
        assert box.problems(GEMINI) == box.problems(".gemini/agents/_notes.md") == []

    def test_a_built_in_keeps_its_name_and_the_project_beats_home(self, box):
        own = ".gemini/agents/own.md"
        box.write({GEMINI: markdown(NAMED), f"~/{GEMINI}": markdown(NAMED)})
        box.write({own: markdown("name: generalist\ndescription: d")})
        assert statuses(box) == {GEMINI: "active", f"~/{GEMINI}": "shadowed", own: "shadowed"}
        assert box.marks(own) == [("shadowed", "generalist")]

    def test_an_extension_is_checked_in_its_repository(self, box):
        box.write({"gemini-extension.json": '{"name": "kit", "version": "1"}'})
        box.write({"agents/scout.md": markdown(NAMED + "color: red")})
        assert box.marks("agents/scout.md") == [("frontmatter-value", "color")]


class TestCodex:
    SKILL = "kit/skills/stock/SKILL.md"

    @pytest.fixture(autouse=True)
    def host(self, box):
        box.host = "codex"

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            (WHOLE_ROLE + "oops", "Invalid TOML"),
            (WHOLE_ROLE + 'color = "red"', "takes no `color`"),
            (WHOLE_ROLE + 'sandbox_mode = "readonly"', "one of `read-only`"),
            (WHOLE_ROLE.replace("developer_", "developer-"), "mean `developer_instructions`"),
            (WHOLE_ROLE.replace('"Look."', "{text = 'x'}"), "must be a string"),
            (WHOLE_ROLE.replace("description", "# description"), "no `description`"),
        ],
    )
    def test_an_ignored_role_has_one_finding(self, box, text, cause):
        box.write({ROLE: text})
        message = only_problem(box, ROLE).message
        assert cause in message and "ignores this role" in message

    def test_the_project_beats_home_and_in_a_folder_the_first_wins(self, box):
        twin = ".codex/agents/twin.toml"
        box.write(dict.fromkeys((ROLE, twin, f"~/{ROLE}"), WHOLE_ROLE))
        assert statuses(box) == {ROLE: "active", twin: "shadowed", f"~/{ROLE}": "shadowed"}

    def test_a_declared_file_needs_no_key(self, box):
        table = '[agents.scout]\ndescription = "d"\nconfig_file = "agents/scout.toml"'
        box.write(
            {ROLE: 'model = "m"', ".codex/config.toml": f"[agents]\nmax_threads = 2\n{table}"}
        )
        assert statuses(box) == {ROLE: "active"} and box.problems(ROLE) == []

    def test_a_role_in_markdown_is_reported_and_notes_are_not(self, box):
        box.write({".codex/agents/a.md": markdown(NAMED), ".codex/agents/notes.md": "Notes."})
        assert statuses(box) == {".codex/agents/a.md": "not-loaded"}
        assert "Rewrite it" in only_problem(box, ".codex/agents/a.md").message

    def test_invalid_settings_are_reported_once(self, box):
        box.write({"~/.codex/config.toml": "oops"})
        assert only_problem(box, "~/.codex/config.toml").code == "settings"

    def test_a_policy_keeps_a_skill_from_the_model(self, box):
        skill = ".agents/skills/wipe/SKILL.md"
        box.write({skill: markdown("description: d\ndisable-model-invocation: true")})
        advice = only_problem(box, skill).message.split("`")
        box.write({f".agents/skills/wipe/{advice[3]}": advice[1]})
        assert box.problems(skill) == []

    def plugin(self, box, body):
        box.write({"kit/.codex-plugin/plugin.json": '{"name": "kit"}', "kit/bin/count.sh": ""})
        box.write({self.SKILL: markdown("description: d") + body})

    def test_the_plugin_root_is_reported_once(self, box):
        self.plugin(box, "Run `${CLAUDE_PLUGIN_ROOT}/bin/count.sh`.\n" * 2)
        assert box.marks(self.SKILL) == [("not-replaced", "${CLAUDE_PLUGIN_ROOT}")]
        assert "`../../bin/count.sh`" in only_problem(box, self.SKILL).message

    @pytest.mark.parametrize(
        "body",
        [
            "A hook might run `${CLAUDE_PLUGIN_ROOT}/bin/example.sh`.",
            "Run `${CLAUDE_PLUGIN_ROOT}/bin/count.sh`, two above this skill's folder.",
        ],
    )
    def test_an_example_or_an_explained_root_is_quiet(self, box, body):
        self.plugin(box, body)
        assert box.problems(self.SKILL) == []


class TestCopilot:
    @pytest.fixture(autouse=True)
    def reader(self, box):
        box.host = "copilot"
        box.write({".github/agents/proof-reader.agent.md": markdown("name: Proof Reader")})

    def test_which_files_are_agents(self, box):
        names = ("plain.md", "README.md", "a.prompt.md", "team/deep.agent.md", "old.chatmode.md")
        box.write({f".github/agents/{name}": "Work." for name in names})
        box.write({".github/chatmodes/notes.md": "Notes."})
        loaded = {part.name for part in box.view().catalog.parts if part.path}
        assert loaded == {"Proof Reader", "plain", "old"}

    @pytest.mark.parametrize(
        ("header", "effect"),
        [
            ("handoffs:\n  - label: Go\n    agent: agent", "`Go`, which has no `prompt`"),
            ("handoffs: [agent]", "number 1, which has no `label`"),
            ("tools:\n  read: true", "does not limit the agent's tools"),
            ("agents: Proof Reader", "lets it run any agent"),
        ],
    )
    def test_a_header_that_is_not_read_as_meant(self, box, header, effect):
        box.write({DRAFTER: markdown(header)})
        assert effect in only_problem(box, DRAFTER).message

    def test_a_whole_header_is_quiet(self, box):
        handoff = "handoffs:\n  - label: Go\n    agent: Proof Reader\n    prompt: ''"
        box.write({DRAFTER: markdown(f"agents: ['*', Explore]\ntools: [read, agent]\n{handoff}")})
        assert box.problems(DRAFTER) == []

    def test_a_handoff_names_an_agent_by_its_name_and_not_its_file(self, box):
        handoff = "handoffs:\n  - label: Go\n    agent: proof-reader\n    prompt: Check."
        box.write({DRAFTER: markdown(handoff)})
        assert box.marks(DRAFTER) == [("dead-reference", "proof-reader")]
        assert fixed(box, DRAFTER) == []

    def test_an_unknown_subagent_is_reported(self, box):
        box.write({DRAFTER: markdown("agents: [Proof Reader, Editor]")})
        assert box.marks(DRAFTER) == [("dead-reference", "Editor")]

    def test_only_twins_in_one_folder_are_reported(self, box):
        twin = markdown("name: Proof Reader")
        box.write({".github/agents/twin.md": twin, ".claude/agents/twin.md": twin})
        assert box.marks(".github/agents/twin.md") == [("shadowed", "Proof Reader")]
        assert box.problems(".claude/agents/twin.md") == []
