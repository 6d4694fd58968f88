"""omp's helpers. `if`, `unless`, `each`, `with` and `lookup` are part of its evaluator."""

from collections.abc import Sequence

from slash_lsp.hosts.shared.omp_family.handlebars import helpers
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import Helper

INTERNAL = frozenset(("jtdToTypeScript", "renderYieldSchema"))


def _join(this: object, values: Sequence[object]) -> object:
    """Join as xcsh does, but with `\\n` and `\\t` in the separator read as escapes."""
    unescaped = [
        value.replace("\\n", "\n").replace("\\t", "\t") if isinstance(value, str) else value
        for value in values
    ]
    return helpers.HELPERS["join"].run(this, unescaped)


HELPERS: dict[str, Helper] = {
    **{name: entry.run for name, entry in helpers.HELPERS.items() if name not in helpers.BUILT_IN},
    "join": _join,
}
