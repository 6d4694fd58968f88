"""The keys and placeholders that pi reads."""

from slash_lsp.prompts.vocabulary import ARGUMENT_HINT, Key, Term, Vocabulary

_EVERYTHING = "All the arguments, without their quotes and joined by spaces."
_TERMS = (
    *(Term(text, _EVERYTHING) for text in ("$ARGUMENTS", "$@")),
    *(Term(f"${n}", f"Argument {n}, or nothing.") for n in (1, 2, 3)),
    Term("${1:-default}", "Argument 1, or the default if it is missing or empty."),
    Term("${@:-default}", "All the arguments, or the default if there are none."),
    Term("${@:2}", "The arguments from the second on."),
    Term("${@:2:3}", "Three arguments, from the second on."),
)
TEMPLATE_VOCABULARY = Vocabulary(
    Key(
        "description",
        "What completion says of the command.",
        ("text", "nothing"),
        otherwise="shows the body's first line instead",
    ),
    ARGUMENT_HINT,
    terms=_TERMS,
)
SKILL_VOCABULARY = Vocabulary(
    Key("name", "The skill's name, in place of its folder's.", otherwise="uses the folder's name"),
    Key(
        "description",
        "When the model should use it. Required.",
        otherwise="skips this skill",
        severity="error",
    ),
    Key(
        "disable-model-invocation",
        "Whether to hide it from the model, so that only `/skill:name` runs it.",
        ("boolean",),
    ),
)
