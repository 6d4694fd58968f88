"""Claude Code's subagents: their names, their keys, and the files that it drops."""

import re
from collections.abc import Iterator
from functools import cache, partial

from slash_lsp.base.problems import Fault, Fix, Problem
from slash_lsp.base.text import Edit, first_line
from slash_lsp.catalog.entries import BUILT_IN, Origin
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Header, limit_refusal
from slash_lsp.formats.yaml_quoting import is_yaml
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.header import read_prompt
from slash_lsp.hosts.claude.header_checks import misspelled_model, subagent_tools, why_not_started
from slash_lsp.hosts.claude.vocabulary import SUBAGENT_KEYS
from slash_lsp.prompts.dialect import Dialect, Flaw
from slash_lsp.prompts.header_edits import line_ending
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Vocabulary

_BUILT_IN = [
    Part(name, BUILT_IN._replace(kind="agent"))
    for name in """general-purpose Explore Plan claude claude-code-guide statusline-setup
    fork""".split()
]
_DROPPED = f"{AGENT} drops this subagent."
_KEYS_LOST = f"{AGENT} loses every key, so this subagent has no description and gets every tool."
_TOOLS_LOST = "As it is, `tools` is not read, and this subagent gets every tool."
_IF_A_PAGE = " If it is only a page for others to read, move it out of this folder."
# Paths whose files, if they have no header, were never meant as subagents.
_DOCUMENT = (
    r"(?:^|/)(?:[A-Z][A-Z_-]{3,}(?:[._-][\w-]+)?$|_|(?i:readme)"
    r"|(?:references?|docs?|templates?|examples?|rules|shared|resources|assets|knowledge)/)"
)
_DOCUMENT_TITLE = (
    r"(?im)\s*+# .{0,80}\b(?:guide(?:lines)?|reference|template|conventions|role definition)\s*$"
)
_NOT_FOR_PLUGINS = ("hooks", "mcpServers", "permissionMode")
_KEY_NAMES = "|".join(key.name for key in SUBAGENT_KEYS)
_LONG_DESCRIPTION = rf"(?m)^description:[ \t]++([^\"'|>\s].*+(?:\n(?!(?:{_KEY_NAMES}):).*+)++)"


class _SubagentDialect(Dialect):
    agent = AGENT
    honours_name = True

    def __init__(self, *, is_in_plugin: bool, may_be_document: bool) -> None:
        self._is_in_plugin, self._may_be_document = is_in_plugin, may_be_document
        ignored = _NOT_FOR_PLUGINS if is_in_plugin else ()
        self.vocabulary = Vocabulary(*(key for key in SUBAGENT_KEYS if key.name not in ignored))
        self.checks = (subagent_tools, misspelled_model, partial(_ignored_keys, ignored))

    def read(self, text: str) -> Prompt:
        effect = _KEYS_LOST if self._is_in_plugin else _DROPPED
        prompt = read_prompt(text, effect)
        header, problems = prompt.header, prompt.problems
        if limit_refusal(header):
            return prompt
        if problems and _loses_tools(prompt):
            problems = tuple(p._replace(message=f"{p.message} {_TOOLS_LOST}") for p in problems)
        if header and header.error:
            problems = tuple(_unquoted_description(text, header, effect)) or problems
        elif problems and not prompt.untrimmed("description"):
            problems = tuple(p._replace(message=f"{effect} {p.message}") for p in problems)
        elif self._is_in_plugin:
            problems += tuple(self._undescribed(prompt))
        elif causes := tuple(_drop_causes(prompt)):
            problems = (*causes[:1], *problems)
        else:
            return prompt
        return (
            prompt._replace(problems=problems) if self._is_in_plugin else prompt.refused(*problems)
        )

    def flaw(self, prompt: Prompt) -> Flaw | None:
        cause = why_not_started(prompt)
        return Flaw(Fault("frontmatter-value", cause)) if cause else None

    def description(self, prompt: Prompt) -> str:
        return _described(prompt).replace("\\n", "\n")

    def _undescribed(self, prompt: Prompt) -> Iterator[Problem]:
        span = field.key_span if (field := prompt.field("description")) else first_line(prompt.text)
        is_page = self._may_be_document or re.match(_DOCUMENT_TITLE, prompt.text)
        if is_page and not any(prompt.field(key.name) for key in SUBAGENT_KEYS):
            message = f"{AGENT} offers this to the model as a subagent. If it is none, move it out."
            yield Problem("stray-file", span, message)
        elif not _described(prompt):
            lack = "text in `description`" if prompt.header else "header, so it gets every tool and"
            lack = f"{lack}, so it" if prompt.header else lack
            other = "" if prompt.header else _IF_A_PAGE
            message = (
                f"This subagent has no {lack} is listed only as an agent from its plugin. "
                f"The model cannot tell when to use it. Give it a `description`.{other}"
            )
            yield Problem("frontmatter-value", span, message)


def _ignored_keys(keys: tuple[str, ...], prompt: Prompt) -> Iterator[Problem]:
    for key in keys:
        if field := prompt.field(key):
            message = f"{AGENT} ignores `{key}` in a plugin. It works only in `.claude/agents`."
            yield Problem("frontmatter-value", field.key_span, message, "hint")


def _loses_tools(prompt: Prompt) -> bool:
    """Whether the subagent loads, but its header ends before its `tools`."""
    rest, is_closed, _ = prompt.body.text.partition("\n---")
    is_cut = is_closed and not prompt.field("tools") and re.search(r"(?m)^tools:", rest)
    return bool(is_cut and prompt.untrimmed("description"))


def _described(prompt: Prompt) -> str:
    return prompt.string("description") or prompt.string("when_to_use")


def _drop_causes(prompt: Prompt) -> Iterator[Problem]:
    """Find why a file outside a plugin is no subagent, although its header is valid or absent."""
    top, drops = first_line(prompt.text), f"{AGENT} drops a subagent"
    if not prompt.header:
        message = f"{drops} that has no header. Add one, with a `name` and a `description`."
        yield Problem("not-loaded", top, message + _IF_A_PAGE)
    for key in ("name", "description"):
        if not (field := prompt.field(key)):
            yield Problem("not-loaded", top, f"{drops} that has no `{key}`. Add one to the header.")
        elif not prompt.untrimmed(key):
            advice = "Put it in quotes." if field.value else "Give it a value."
            yield Problem(
                "not-loaded", field.key_span, f"{drops} whose `{key}` is no text. {advice}"
            )
    if re.search("^-|:", prompt.untrimmed("name") or ""):
        message = f"{drops} whose name has a `:`, or starts with `-`. Rename it."
        yield Problem("not-loaded", prompt.span_of("name") or top, message)


def _unquoted_description(text: str, header: Header, effect: str) -> Iterator[Problem]:
    """Report a description that runs on, as with `<example>` lines, if that is the fault."""
    found = re.search(_LONG_DESCRIPTION, header.source.text)
    if not found or "\n" not in (value := found[1].rstrip()):
        return
    lines = (f"  {line}".rstrip() for line in value.split("\n"))
    block = line_ending(text).join(("|", *lines))
    start, source = found.start(1), header.source.text
    if is_yaml(source[:start] + block + source[start + len(value) :]):
        span = header.source.locate(start, start + len(value))
        message = (
            f"Invalid YAML: the description goes on over several lines. {effect} "
            "Write `description: |`, and indent the text below it."
        )
        fix = Fix("Make the description a block", (Edit(span, block),))
        head = header.source.locate(found.start(), found.start() + len("description"))
        yield Problem("frontmatter-syntax", head, message, fixes=(fix,))


_dialect = cache(_SubagentDialect)


def _facts(prompt: Prompt) -> tuple[str, str | None, bool]:
    """Return the declared name, why the file is dropped if so, and whether it has any header."""
    name = prompt.value("name")
    return (
        javascript.to_string(name) if isinstance(name, str | float) else "",
        prompt.refusal.message if prompt.refusal else None,
        bool(prompt.header) or any(p.code == "frontmatter-syntax" for p in prompt.problems),
    )


def load_subagent(found: Found, origin: Origin) -> Part:
    may_be_document = bool(re.search(_DOCUMENT, "/".join(found.parts)))
    dialect = _dialect(is_in_plugin=bool(origin.package), may_be_document=may_be_document)
    name, refusal, has_header = found.file.prompt_fact(dialect, _facts)
    *folders, stem = found.parts
    own = ":".join((*folders, name or stem)) if origin.package else name or stem
    part = found.part(origin.prefix + own, origin, dialect)
    if found.skipped:
        # Its content is not worth checking, and without a header it is no subagent at all.
        return part._replace(dialect=None, is_deliberate=not has_header)
    is_document = may_be_document and not has_header
    return part.not_loaded(refusal, deliberate=is_document) if refusal else part


def ranked_subagents(parts: list[Part]) -> list[Part]:
    """Settle the names. In one folder the last file wins, but in a plugin the first."""
    folders: dict[tuple[str | None, str | None], list[Part]] = {}
    for part in parts:
        folders.setdefault((part.origin.package, part.origin.directory), []).append(part)
    ranked = [p for (plugin, _), found in folders.items() for p in found[:: 1 if plugin else -1]]
    loaded = {part.path for part in parts if part.status == "active"}
    once = {(p.path, p.name): p for p in ranked if p.status == "active" or p.path not in loaded}
    return first_wins([*once.values(), *_BUILT_IN], _rule)


def _rule(winner: Part, loser: Part) -> str:
    if not loser.path:
        return f"{AGENT} ranks a file above a built-in."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks a project's subagent above the user's."
    if winner.origin.directory != loser.origin.directory:
        return f"{AGENT} takes the one nearest to the working directory."
    return f"{AGENT} goes by `name`, and keeps one file of each."
