"""Text of a file that the host loses."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem
from slash_lsp.base.text import Excerpt, insertion
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.shared.omp_family import header, template_analysis
from slash_lsp.hosts.shared.omp_family.plain_template import plain_placeholders
from slash_lsp.hosts.shared.omp_family.template import Engine, is_template
from slash_lsp.prompts.dialect import Flaw
from slash_lsp.prompts.prompt import Prompt

# An empty Handlebars comment: it renders as nothing, after comments and `$1` have been looked for.
SPLITTER = "{{!}}"


def comments_in_code(agent: str, prompt: Prompt) -> Iterator[Problem]:
    if not (comments := header.comment_spans(prompt.text)):
        return
    code = CodeRegions(prompt.text)
    for span in comments:
        if code.at(span.start):
            lines = span.of(prompt.text).count("\n") + 1
            lost = "this" if lines == 1 else f"these {lines} lines, up to the next `-->`"
            message = (
                f"{agent} deletes every HTML comment, even in code, "
                f"so the model never sees {lost}. Write `<{SPLITTER}!--` to keep it."
            )
            starts = re.finditer("<!--", span.of(prompt.text))
            edits = tuple(insertion(span.start + found.start() + 1, SPLITTER) for found in starts)
            fix = Fix("Keep the comment", edits)
            yield Problem("template-drops-text", span, message, fixes=(fix,))


def template_problems(engine: Engine, prompt: Prompt) -> Iterator[Problem]:
    if is_template(prompt.body.text) and plain_placeholders(prompt.body) is None:
        yield from template_analysis.problems(engine, prompt)


def template_flaw(engine: Engine, prompt: Prompt) -> Flaw | None:
    if is_template(prompt.body.text) and plain_placeholders(prompt.body) is None:
        return template_analysis.flaw(engine, prompt.body)
    return None


def second_header(agent: str, prompt: Prompt) -> Iterator[Problem]:
    """Report a body that starts with `---`, for the providers whose files are cut twice."""
    first_body = header.separate(Excerpt(prompt.text))[1]
    if (lost := len(first_body.text) - len(prompt.body.text)) and first_body.text.startswith("---"):
        advice = "Start the body with something other than `---`."
        message = f"{agent} cuts this off as a second header. {advice}"
        yield Problem("template-drops-text", first_body.locate(0, lost), message)
