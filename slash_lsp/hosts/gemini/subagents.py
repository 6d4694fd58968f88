"""Gemini CLI's subagents, whose header it validates strictly."""

import os
import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, first_line
from slash_lsp.catalog.config_files import strings
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.manifests import TEXT, matching
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.gemini.skills import FENCE
from slash_lsp.hosts.shared.builtins import built_in_subagents
from slash_lsp.hosts.shared.schema import COUNT, MAPPING, NUMBER, WORDS, Schema, StrictKey, one_of
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Prompt, name_and_refusal, read_markdown
from slash_lsp.prompts.vocabulary import Vocabulary

BUILT_IN_SUBAGENTS = built_in_subagents("codebase_investigator cli_help generalist")
_DROPS = f"{AGENT} drops this subagent"
_SHARED = (
    f"{_DROPS}: its `tools` are Claude Code's. That reads this file too, and would have no tools "
    f"with {AGENT}'s names. Move its subagents to another folder, and list them under `agents` in "
    "`.claude-plugin/plugin.json`."
)
_TOOLS = tuple(
    """glob grep_search list_directory read_file read_many_files replace write_file
    run_shell_command google_web_search web_fetch write_todos activate_skill ask_user invoke_agent
    get_internal_docs enter_plan_mode exit_plan_mode update_topic complete_task read_mcp_resource
    list_mcp_resources tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks
    tracker_add_dependency tracker_visualize""".split()
)
_OTHER_TOOLS = (
    r"\*|search_file_content|discovered_tool_.*"
    r"|mcp_(?:\*|[A-Za-z0-9.:-]++_(?:\*|(?!_*+$)[A-Za-z0-9_.:-]++))"
)
_FOR_CLAUDE_TOOL = {
    "Read": "read_file",
    "Write": "write_file",
    "Edit": "replace",
    "Bash": "run_shell_command",
    "Grep": "grep_search",
    "Glob": "glob",
    "LS": "list_directory",
    "WebFetch": "web_fetch",
    "WebSearch": "google_web_search",
    "TodoWrite": "write_todos",
}
_SLUG = matching("[a-z0-9_-]+", "lower-case letters, digits, `-` and `_`")
_COMMON = (
    StrictKey("name", "What it is called by.", _SLUG, is_required=True),
    StrictKey("display_name", "Its name in the terminal.", TEXT),
)
_DESCRIPTION = StrictKey("description", "When the model should hand it a task.", TEXT)
_LOCAL = Schema(
    *_COMMON,
    _DESCRIPTION._replace(shape=WORDS, is_required=True),
    StrictKey("kind", "`remote` for one on a server.", one_of("local"), ("local", "remote")),
    StrictKey(
        "tools",
        "The tools that it may use. Without the key, it gets them all.",
        (lambda value: strings(value) == value, "a list of names, such as `[read_file, glob]`"),
        _TOOLS,
    ),
    StrictKey("mcp_servers", "MCP servers of its own.", MAPPING),
    StrictKey("model", "Its model.", TEXT, ("inherit",)),
    StrictKey("temperature", "The model's temperature.", NUMBER),
    StrictKey("max_turns", "The most turns that it may take.", COUNT),
    StrictKey("timeout_mins", "The most minutes that it may take.", COUNT),
)
_CARD_KEYS = ("agent_card_url", "agent_card_json")
_REMOTE = Schema(
    *_COMMON,
    _DESCRIPTION,
    StrictKey("kind", "", one_of("remote")),
    StrictKey("auth", "", MAPPING),
    *(StrictKey(name, "", WORDS) for name in _CARD_KEYS),
)


class _Subagent(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = Vocabulary(*_LOCAL.keys)

    def read(self, text: str) -> Prompt:
        prompt = read_markdown(text, FENCE)
        if not (header := prompt.header):
            message = (
                f"{_DROPS}: it does not start with a header between `---` lines. Add one with a "
                "`name` and a `description`, or, if it is no subagent, start its name with `_`."
            )
            return prompt.refused(Problem("frontmatter-syntax", first_line(text), message, "error"))
        if not header.is_mapping and re.match(r"\s*- ", header.source.text):
            return prompt  # A list of remote agents.
        if problems := header_problems(text, header, f"{_DROPS}.", "error"):
            return prompt.refused(*problems)
        is_remote = any(name in header.written for name in _CARD_KEYS)
        schema = _REMOTE if is_remote else _LOCAL
        return prompt.refused(
            *schema.problems(prompt, _DROPS, is_closed=True), *_unknown_tools(prompt)
        )


class _SharedSubagent(_Subagent):
    """One that a Claude Code plugin loads too. No tool has the same name on both agents."""

    def read(self, text: str) -> Prompt:
        prompt = super().read(text)
        span = prompt.span_of("tools")
        if not span or _FOR_CLAUDE_TOOL.keys().isdisjoint(re.findall(r"\w+", span.of(text))):
            return prompt
        # Its other keys are Claude Code's too, and the same move mends them.
        problem = Problem("frontmatter-value", span, _SHARED, "error", shared_cause=_SHARED)
        return prompt._replace(problems=(), refusal=None).refused(problem)


_SUBAGENT, _SHARED_SUBAGENT = _Subagent(), _SharedSubagent()


def _unknown_tools(prompt: Prompt) -> Iterator[Problem]:
    names = strings(prompt.value("tools"))
    unknown = [
        name for name in names if name not in _TOOLS and not re.fullmatch(_OTHER_TOOLS, name)
    ]
    if not unknown or not (span := prompt.span_of("tools")):
        return
    message = f"{_DROPS}: it has no tool {quoted(', '.join(unknown), 120)}."
    if not _FOR_CLAUDE_TOOL.keys() >= set(unknown):
        advice = "Use its own names, such as `read_file`, or `mcp_<server>_<tool>`."
        yield Problem("frontmatter-value", span, f"{message} {advice}", "error")
        return
    words = re.compile(r"#.*|[\w.:-]+").finditer(prompt.text, *span)
    edits = (Edit(Span(*w.span()), _FOR_CLAUDE_TOOL[w[0]]) for w in words if w[0] in unknown)
    own = quoted(", ".join(_FOR_CLAUDE_TOOL[name] for name in unknown), 200)
    fix = Fix(f"Use {AGENT}'s names", tuple(edits))
    yield Problem("frontmatter-value", span, f"{message} Write {own}.", "error", (fix,))


def _is_shared(scan: Scan, origin: Origin) -> bool:
    if not origin.package or not origin.directory:
        return False
    file = scan.read(
        os.path.join(os.path.dirname(origin.directory), ".claude-plugin", "plugin.json")
    )
    return bool(file and file.fact(_keeps_agents_folder))


def _keeps_agents_folder(manifest: str) -> bool:
    return not re.search(r'"agents"\s*:', manifest) or '"./agents/' in manifest


def load_subagent(scan: Scan, found: Found, origin: Origin) -> Part:
    dialect = _SUBAGENT
    name, refusal = found.file.prompt_fact(dialect, name_and_refusal)
    if refusal and _is_shared(scan, origin):
        dialect = _SHARED_SUBAGENT
        name, refusal = found.file.prompt_fact(dialect, name_and_refusal)
    part = found.part(name or found.parts[-1], origin, dialect)
    if os.path.basename(found.path).startswith("_"):
        return part.not_loaded(f"{AGENT} skips a file that starts with `_`.", deliberate=True)
    return part.not_loaded(refusal) if refusal and part.status == "active" else part


def subagent_rule(winner: Part, loser: Part) -> str:
    return (
        f"{AGENT} keeps the first that it finds: its own, the project's, the user's, "
        "then an extension's."
    )
