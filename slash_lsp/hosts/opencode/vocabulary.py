"""The keys and placeholders that OpenCode reads."""

from collections.abc import Mapping

from slash_lsp.prompts.vocabulary import Key, Term, ValueType, type_of


def _strict(name: str, summary: str, kind: ValueType = "text") -> Key:
    effect = "fails on every command, not just this one"
    return Key(name, summary, (kind,), otherwise=effect, severity="error")


STRICT_KEYS = (
    _strict("description", "What completion says of the command."),
    _strict("agent", "The agent that runs it.")._replace(refers_to="subagent"),
    _strict("model", "The model, as `provider/model`.")._replace(is_often_shared=True),
    _strict("variant", "The model's variant."),
    _strict("subtask", "Whether it runs in a subagent.", "boolean"),
)
NAME = Key(
    "name",
    "The command's name, in place of the file's.",
    ("text", "number"),
    otherwise="makes a name of it",
)
SKILL_KEYS = (Key("name", "The skill's name. Required."), Key("description", "When to use it."))
TERMS = (
    Term("$ARGUMENTS", "All the arguments, as typed."),
    *(Term(f"${n}", f"Argument {n}. The highest one used takes the rest too.") for n in (1, 2, 3)),
)


def wrongly_typed(values: Mapping[str, object]) -> str | None:
    """Return the first key whose value makes OpenCode's whole configuration invalid."""
    for key in STRICT_KEYS:
        if key.name in values and type_of(values[key.name]) not in key.types:
            return key.name
    return None
