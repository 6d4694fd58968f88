"""`textDocument/prepareRename` and `textDocument/rename`."""

import asyncio
import contextlib
from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, one_line
from slash_lsp.features import navigation
from slash_lsp.server.convert import to_range
from slash_lsp.server.locations import find_references, find_target
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State
from slash_lsp.server.workspace_edits import EditBuilder


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    @guarded
    async def prepare_rename(
        params: types.PrepareRenameParams,
    ) -> types.PrepareRenamePlaceholder | None:
        if not (found := await find_target(state, params)):
            return None
        opened, target = found
        with _refusals_as_errors():
            navigation.require_renamable(target, opened.document)
        where = to_range(opened.buffer.lines, target.span)
        return types.PrepareRenamePlaceholder(where, target.entry.name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    @guarded
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        if not (found := await find_target(state, params)):
            return None
        opened, target = found
        entry, builder = target.entry, EditBuilder(state)
        with _refusals_as_errors():
            navigation.require_renamable(target, opened.document)
            name, fix = await asyncio.to_thread(
                navigation.checked_rename, opened.snapshot, opened.view, entry, params.new_name
            )
            for uri, lines, spans in await find_references(state, opened, entry):
                own = (span for span in spans if span.of(lines.text) == entry.name)
                builder.edit(uri, lines, [Edit(span, name) for span in own])
            assert entry.file and entry.path, "`checked_rename` refuses the others"
            builder.fix(
                state.uri_of(entry.path), Lines(entry.file.text, state.client.encoding), fix
            )
            return builder.build()


@contextlib.contextmanager
def _refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise JsonRpcException(
            one_line(error.message), int(types.LSPErrorCodes.RequestFailed)
        ) from None
