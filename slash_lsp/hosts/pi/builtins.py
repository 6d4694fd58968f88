"""The names of pi's built-in commands."""

from slash_lsp.catalog.entries import BUILT_IN
from slash_lsp.hosts.pi import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

# With anything after the name, pi does not recognise these, and tries the templates.
_BARE = """arminsayshi changelog clone copy debug dementedelves fork hotkeys logout new quit radius
    reload resume scoped-models session settings share tree trust"""

BUILTINS = (
    *named_builtins(AGENT, "bug compact export import login model name thinking"),
    *(
        entry._replace(declaration=entry.declaration._replace(takes_arguments=False))
        for entry in named_builtins(AGENT, _BARE)
    ),
    # These come from bundled extensions, and so work outside the terminal too.
    *(
        entry._replace(origin=BUILT_IN._replace(kind="extension"))
        for entry in named_builtins(AGENT, "llama mcp")
    ),
)
