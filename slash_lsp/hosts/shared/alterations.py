"""Ways in which several hosts alter typed arguments. Spans count from the arguments' start."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span

_PATTERN_EFFECTS = {
    "$$": "one `$`",
    "$&": "the placeholder's own name",
    "$`": "all the text before the placeholder",
    "$'": "all the text after the placeholder",
}


def protect_word(typed: str, at: int, effect: str, becomes: str = "") -> Problem:
    """Report a quote mark that was meant as text, with a fix that quotes its word."""
    window = max(0, at - 200)
    before = re.search(r"(?<!\S)\S*\Z", typed[window:at])
    after = re.match(r"\S*", typed[at : at + 200])
    span = Span(window + before.start() if before else at, at + (after.end() if after else 1))
    word = span.of(typed)
    other = "'" if typed[at] == '"' else '"'
    fix = Fix(f"Quote {quoted(word)}", (Edit(span, other + word + other),))
    changed = quoted(word.replace(typed[at], becomes))
    message = (
        f"{effect}: {quoted(word)} reaches the model as {changed}. "
        f"Put the word in `{other}` quotes."
    )
    return Problem("argument-altered", span, message, fixes=() if other in word else (fix,))


def replacement_patterns(typed: str, agent: str, patterns: str = r"\$[$&`']") -> Iterator[Problem]:
    """Report typed `$` patterns, for a host that inserts arguments with `String.replaceAll`."""
    # `$$$$` and `$$&` are how one writes `$$` and `$&`, so they are taken as meant.
    for match in re.finditer(rf"\$\$\$\$|\$\$[&`']|({patterns})", typed):
        if match[1]:
            kept, span = match[1].replace("$", "$$"), Span(*match.span())
            message = f"{agent} turns this into {_PATTERN_EFFECTS[match[1]]}. Double each `$`."
            fix = Fix("Double each `$`", (Edit(span, kept),))
            yield Problem("argument-altered", span, message, fixes=(fix,))
