"""A command's body as Handlebars. The engine is imported only for a body with `{{`."""

from itertools import islice

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.hosts.xcsh import arguments

# Each replacement takes memory to trace, and skipping one matters only inside a tag.
_MOST_STAND_INS = 20_000


def is_template(text: str) -> bool:
    # A search for one character is many times quicker, and settles most bodies.
    return ("{" in text and "{{" in text) or "\0" in text


def render(text: str, words: list[str]) -> str:
    if not is_template(text):
        return text
    from slash_lsp.formats.handlebars import evaluator, parser

    everything = " ".join(words)
    context: dict[str, object] = {"args": words, "ARGUMENTS": everything, "arguments": everything}
    return evaluator.render(parser.parse(text), context)


def with_stand_ins(body: Excerpt, stand_in: str) -> Excerpt:
    """Return the body as Handlebars sees it, with each `$` placeholder already replaced."""
    matches = islice(arguments.DOLLAR_PLACEHOLDER.finditer(body.text), _MOST_STAND_INS)
    return body.edited(Edit(Span(*match.span()), stand_in) for match in matches)


def render_body(body: Excerpt, words: list[str]) -> str:
    """Render a body.

    Raises InputError, with a span in the file if the arguments are not at fault.
    """
    filled = arguments.fill(body.text, words)
    try:
        return render(filled, words)
    except InputError as error:
        if error.code == "limit":
            raise InputError("limit", error.message) from None
        if fault := failure(with_stand_ins(body, "1" if words else ""), words):
            raise fault from None
        is_typed = any(is_template(word) for word in words)
        cause = (
            "xcsh renders the typed arguments too."
            if is_typed
            else "It fails with these arguments."
        )
        raise InputError(error.code, f"{error.message} {cause}") from None


def failure(template: Excerpt, words: list[str]) -> InputError | None:
    try:
        render(template.text, words)
    except InputError as error:
        return InputError(error.code, error.message, error.span and template.locate(*error.span))
    return None
