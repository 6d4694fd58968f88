"""Claude Code's subagents: their names, their keys, and the files that it drops."""

from functools import cache

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import first_line
from slash_lsp.catalog.entries import BUILT_IN, Origin
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.header import read_prompt
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt, name_and_refusal
from slash_lsp.prompts.vocabulary import Key, Vocabulary

BUILT_IN_SUBAGENTS = [
    Part(name, BUILT_IN._replace(kind="agent"))
    for name in ("general-purpose", "Explore", "Plan", "statusline-setup", "claude-code-guide")
]


class _SubagentDialect(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = Vocabulary(
        Key("name", "What it is called by. The file's name plays no part."),
        Key("description", "When the model should hand it a task."),
    )

    def __init__(self, *, is_in_plugin: bool) -> None:
        self._is_in_plugin = is_in_plugin

    def read(self, text: str) -> Prompt:
        prompt = read_prompt(text)._replace(problems=())
        missing = [key for key in ("name", "description") if not prompt.string(key)]
        if self._is_in_plugin or not missing:
            return prompt
        message = f"{AGENT} drops a subagent that has no `{missing[0]}`. Add one to the header."
        return prompt.refused(Problem("not-loaded", first_line(text), message))


_dialect = cache(_SubagentDialect)


def load_subagent(found: Found, origin: Origin) -> Part:
    dialect = _dialect(is_in_plugin=bool(origin.package))
    name, refusal = found.file.prompt_fact(dialect, name_and_refusal)
    *folders, stem = found.parts
    own = ":".join((*folders, name or stem)) if origin.package else name or stem
    part = found.part(origin.prefix + own, origin, dialect)
    return part.not_loaded(refusal) if refusal and part.status == "active" else part


def subagent_rule(winner: Part, loser: Part) -> str:
    if not loser.path:
        return f"{AGENT} ranks a file above a built-in."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks a project's subagent above the user's."
    if winner.origin.directory != loser.origin.directory:
        return f"{AGENT} takes the one nearest to the working directory."
    return f"{AGENT} keeps one subagent of each name."
