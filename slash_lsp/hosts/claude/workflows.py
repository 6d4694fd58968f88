"""Claude Code's workflows: scripts whose `meta` makes each a command."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Edit, Excerpt, Span, first_line
from slash_lsp.catalog.config_files import tables
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import PROMPTS_KEPT
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.formats.typescript import Constant, read_leading_constant
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.descriptions import JOINT, SWITCHED_OFF, ListedDialect, escaped
from slash_lsp.prompts.dialect import Caller
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.prompts.vocabulary import Vocabulary

_PREFIX = "workflow_prefix"
_CLOSING = (
    "If the user asks you to modify this workflow or write a new script, "
    "load the `workflow-authoring` skill first."
)
_NO_META = (
    f"{AGENT} skips a workflow unless it starts with `export const meta = {{...}}`, in plain "
    "literals, with a `name` and a `description`."
)


@lru_cache(maxsize=PROMPTS_KEPT)
def _meta(text: str) -> Constant:
    return read_leading_constant(text, "meta")


def _text(values: dict[str, object], key: str) -> str:
    return value if isinstance(value := values.get(key), str) else ""


class _ScriptVocabulary(Vocabulary):
    def add_comment(self, prompt: Prompt, comment: str) -> Edit | None:
        return None


class _WorkflowDialect(ListedDialect):
    honours_name = True
    vocabulary = _ScriptVocabulary()

    def read(self, text: str) -> Prompt:
        prompt, values = Prompt(text, None, Excerpt(text).cut(0, 0)), _meta(text).values
        if _text(values, "name") and _text(values, "description"):
            return prompt._replace(refusal=SWITCHED_OFF if self.context.is_switched_off else None)
        return prompt.refused(Problem("not-loaded", first_line(text), _NO_META))

    def description(self, prompt: Prompt) -> str:
        return _text(_meta(prompt.text).values, "description")

    def listed(self, prompt: Prompt) -> str:
        values = _meta(prompt.text).values
        text = JOINT.join(filter(None, (_text(values, "description"), _text(values, "whenToUse"))))
        return escaped(text) if self.context.is_in_plugin else text

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        return {"model": self.context.model_bar} if self.context.model_bar else {}

    def name_span(self, prompt: Prompt) -> Span | None:
        span = _meta(prompt.text).spans.get("name")
        return span if span and prompt.text[span.start] in "'\"" else None

    def expand(self, prompt: Prompt, call: Call) -> str:
        values, typed = _meta(prompt.text).values, javascript.trim(call.invocation.arguments)
        name = call.variables.get(_PREFIX, "") + _text(values, "name")
        phases = "".join(
            "\n- " + ": ".join(filter(None, (_text(phase, "title"), _text(phase, "detail"))))
            for phase in tables(values.get("phases"))
        )
        given = {"name": name, "args": typed}
        fields = (f"{key}: {json.dumps(v, ensure_ascii=False)}" for key, v in given.items() if v)
        sections = (
            f'Run the "{name}" workflow.',
            _text(values, "description"),
            _text(values, "whenToUse"),
            phases and f"Phases:{phases}",
            f"Invoke: Workflow({{ {', '.join(fields)} }})",
            _CLOSING if self.context.has_workflow_guide else "",
        )
        return "\n\n".join(filter(None, sections))


_workflow_dialect = lru_cache(maxsize=64)(_WorkflowDialect)
_WORKFLOW = _workflow_dialect(Context(is_skill=False))


def _facts(prompt: Prompt) -> tuple[str, bool, bool]:
    """Return the name, whether the script loads, and whether it is meant as a workflow."""
    name = _text(_meta(prompt.text).values, "name")
    return name, not prompt.refusal, "const meta" in prompt.text


def load_workflow(
    found: Found, origin: Origin, context_of: Callable[[Origin, str], Context]
) -> Entry:
    name, loads, is_meant = found.file.prompt_fact(_WORKFLOW, _facts)
    origin = origin._replace(variables={_PREFIX: origin.prefix})
    name = origin.prefix + (name or found.parts[-1])
    entry = found.entry(name, origin, _workflow_dialect(context_of(origin, name)))
    return entry if loads else entry.not_loaded(_NO_META, deliberate=not is_meant)
