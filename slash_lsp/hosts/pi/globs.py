"""Braces in pi's globs."""

from slash_lsp.base.globs import expand_braces


def alternatives(glob: str) -> list[str]:
    """Expand each `{a,b}`."""
    return expand_braces(glob, r"\{([^{},]*+,[^{}]*+)\}")
