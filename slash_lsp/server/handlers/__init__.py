"""One module per request. A handler converts, calls one feature and converts back."""

from slash_lsp.server.handlers import (
    catalog_commands,
    code_action,
    code_lens,
    completion,
    definition,
    document_link,
    expansion_commands,
    hover,
    inlay_hint,
    lifecycle,
    references,
    rename,
    semantic_tokens,
    signature_help,
    workspace_symbol,
)

MODULES = (
    lifecycle,
    completion,
    hover,
    signature_help,
    inlay_hint,
    semantic_tokens,
    code_lens,
    document_link,
    definition,
    references,
    workspace_symbol,
    rename,
    code_action,
    catalog_commands,
    expansion_commands,
)
