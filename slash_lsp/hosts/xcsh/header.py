"""How xcsh takes a Markdown file apart."""

from slash_lsp.base.text import Excerpt
from slash_lsp.formats.frontmatter import Header, limit_refusal, read_line_by_line
from slash_lsp.hosts.shared.omp_family.header import FENCE, separate
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Prompt

_FATAL = "xcsh refuses to run this command."
_FALLBACK = "xcsh falls back to reading `key: value` lines as raw text, quotes and `#` included."


def split(file: Excerpt) -> tuple[Header | None, Excerpt]:
    source, body = separate(file)
    if source is None:
        return None, body
    header = FENCE.read(source.replaced("\t", "  "))
    if header.error:
        header = header._replace(written=read_line_by_line(source), traced=source)
    return header, body


def read(text: str, *, yaml_is_fatal: bool = False) -> Prompt:
    header, body = split(Excerpt(text))
    if yaml_is_fatal:
        problems = header_problems(text, header, _FATAL, "error")
    else:
        problems = header_problems(text, header, _FALLBACK)
    refusal = limit_refusal(header)
    if header and header.error and yaml_is_fatal:
        refusal = problems[0].as_fault()
    return Prompt(text, header, body, problems, refusal)
