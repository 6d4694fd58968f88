"""`textDocument/prepareRename`, `textDocument/rename` and `workspace/willRenameFiles`."""

import asyncio
import contextlib
import functools
from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import one_line
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within
from slash_lsp.edits import rename
from slash_lsp.edits.moves import Move, Moves, path_changes
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.server.convert import to_range
from slash_lsp.server.locations import find_target, searched_texts
from slash_lsp.server.rename_edits import PlannedRename, to_workspace_edit
from slash_lsp.server.state import OpenDocument, State
from slash_lsp.server.uris import to_path

_EVERY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")]
)
_NOTHING = PlannedRename(rename.Renaming([]), [])


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    async def prepare_rename(
        params: types.PrepareRenameParams,
    ) -> types.PrepareRenamePlaceholder | None:
        if not (found := await find_target(state, params)):
            return None
        opened, target = found
        with _refusals_as_errors():
            name = rename.name_at(target.entry, target.span, opened.document)
        return types.PrepareRenamePlaceholder(to_range(opened.buffer.lines, target.span), name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename_command(params: types.RenameParams) -> types.WorkspaceEdit | None:
        with _refusals_as_errors():
            plan = functools.partial(_plan_rename, state, params)
            renaming, edit = await to_workspace_edit(state, plan, is_rename=True)
        return None if renaming is _NOTHING.renaming else edit

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _EVERY_FILE)
    async def will_rename_files(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        paths = {f.old_uri: (to_path(f.old_uri), to_path(f.new_uri)) for f in params.files}
        moves = {uri: (old, new) for uri, (old, new) in paths.items() if old and new}
        with _refusals_as_errors():
            plan = functools.partial(_plan_moves, state, moves)
            renaming, edit = await to_workspace_edit(state, plan, is_rename=False)
        if names := ", ".join(map(quoted, renaming.refused)):
            outcome = "is taken or would not run, so calls keep the old name"
            state.client.show(f"{names} {outcome}. Choose another.", types.MessageType.Warning)
        if renaming.harm:
            state.client.show(renaming.harm, types.MessageType.Warning)
        return edit if any(change.is_certain for change in renaming.changes) else None


async def _plan_rename(state: State, params: types.RenameParams) -> PlannedRename:
    await state.project_for(params.text_document.uri)  # A stale project would misplace edits.
    if not (found := await find_target(state, params)):
        return _NOTHING
    opened, target = found
    project, view, buffer = opened.project, opened.view, opened.buffer
    old = rename.name_at(target.entry, target.span, opened.document)
    texts = await searched_texts(state, project, view, buffer)
    renaming = await asyncio.to_thread(
        rename.rename, project, view, target.entry, old, params.new_name, texts
    )
    _require_in_workspace(state, opened, target.entry, renaming)
    return PlannedRename(renaming, texts)


async def _plan_moves(state: State, moves: dict[str, Move]) -> PlannedRename:
    together, views = Moves(list(moves.values())), {}
    for uri, move in moves.items():
        outer, alone = await state.project_for(uri), Moves([move])
        moved = (each for v in outer.all_views for each in rename.moved_definitions(v, alone))
        key = next((each.file.key for each in moved if each.file), file_key(move[0]))
        view = hosts_for(outer, key=key)[0]
        views[view.environment.cwd, view.host.name, view.package] = outer.holder_of(key), view
    plans = [await _plan_in(state, project, view, together) for project, view in views.values()]
    changes = [change for plan in plans for change in plan.renaming.changes]
    refused = tuple(name for plan in plans for name in plan.renaming.refused)
    harm = " ".join(dict.fromkeys(plan.renaming.harm for plan in plans if plan.renaming.harm))
    searched = [text for plan in plans for text in plan.searched]
    return PlannedRename(rename.Renaming(changes, refused=refused, harm=harm), searched)


async def _plan_in(state: State, project: Project, view: HostView, moves: Moves) -> PlannedRename:
    texts = await searched_texts(state, project, view, None)
    is_read = any(each.reads(old) for each in project.views for old, _ in moves)
    if is_read or rename.moved_definitions(view, moves):
        renaming = await asyncio.to_thread(rename.follow_moves, project, view, moves, texts)
        return PlannedRename(renaming, texts)
    # Any other file is the user's business, except where an agent's own files name it.
    own = {*project.config_files, *(key for v in project.views for key in v.catalog.file_keys)}
    texts = [text for text in texts if text.document.key in own]
    changes = await asyncio.to_thread(list, path_changes(view, moves, texts))
    return PlannedRename(rename.Renaming(changes), texts) if changes else _NOTHING


def _require_in_workspace(
    state: State, opened: OpenDocument, entry: Definition, renaming: rename.Renaming
) -> None:
    """Refuse to change a file outside the workspace, unless the request comes from it."""
    roots = [file_key(root) for root in (*state.folders, opened.view.environment.cwd)]
    touched = {change.text.document.key for change in renaming.changes} - {opened.buffer.key}
    if renaming.move and entry.file and entry.file.key != opened.buffer.key:
        touched.add(file_key(renaming.move[1]))
    if any(key and not any(is_within(key, root) for root in roots) for key in touched):
        message = (
            f"{quoted(entry.name)} is defined outside the workspace, and may be used elsewhere."
        )
        raise InputError("invalid-name", f"{message} Open its file, and rename it there.")


@contextlib.contextmanager
def _refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise JsonRpcException(
            one_line(error.message), int(types.LSPErrorCodes.RequestFailed)
        ) from None
