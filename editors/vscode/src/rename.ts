/** Keeps the files that a rename moves within its undo step, and among those that it saves. */

import { Position, SnippetString, SnippetTextEdit, Uri } from "vscode";
import {
  type LanguageClient,
  type Middleware,
  RenameFile,
  RenameRequest,
} from "vscode-languageclient/node";

/**
 * VS Code files a text edit under the URI that it had before the move. So each moved file that was
 * edited or asked from gets an empty edit after the move: a snippet, as plain ones are dropped.
 */
export function renameMiddleware(client: () => LanguageClient): Middleware {
  return {
    provideRenameEdits: async (document, position, newName, token) => {
      const { code2ProtocolConverter: toProtocol, protocol2CodeConverter: toCode } = client();
      const params = { ...toProtocol.asTextDocumentPositionParams(document, position), newName };
      const planned = await client().sendRequest(RenameRequest.type, params, token);
      const edit = await toCode.asWorkspaceEdit(planned, token);
      const move = planned?.documentChanges?.find(RenameFile.is);
      if (!edit || !move) {
        return edit;
      }
      const [from, to] = [toCode.asUri(move.oldUri), toCode.asUri(move.newUri)];
      const cursors = new Map(edit.entries().map(([uri]) => [`${uri}`, new Position(0, 0)]));
      for (const [uri, cursor] of cursors.set(`${document.uri}`, position)) {
        if (`${uri}/`.startsWith(`${from}/`)) {
          const moved = Uri.parse(`${to}${uri.slice(`${from}`.length)}`);
          edit.set(moved, [SnippetTextEdit.insert(cursor, new SnippetString("$0"))]);
        }
      }
      return edit;
    },
  };
}
