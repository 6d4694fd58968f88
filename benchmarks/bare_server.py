"""The baseline: pygls with 1,000 fixed completion items, publishing an empty list on each edit."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("bare", "0")
ITEMS = types.CompletionList(
    is_incomplete=False, items=[types.CompletionItem(f"/command-{n}") for n in range(1000)]
)


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def complete(params):
    return ITEMS


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params):
    document = params.text_document
    server.text_document_publish_diagnostics(
        types.PublishDiagnosticsParams(document.uri, [], document.version)
    )


server.start_io()
