/** Finds the focused text, which the API does not report when it is a Chat input. */

import { commands, languages, type Position, type TextDocument } from "vscode";
import { describeError, log } from "./messages";

export interface Cursor {
  document: TextDocument;
  position: Position;
}

/**
 * Returns the cursor of the focused editor, or else of the active one. VS Code is asked for an
 * inline suggestion from this extension alone: the request names the document, and shows nothing.
 */
export async function focusedCursor(extensionId: string): Promise<Cursor | undefined> {
  let cursor: Cursor | undefined;
  const provider = languages.registerInlineCompletionItemProvider("*", {
    provideInlineCompletionItems(document, position) {
      cursor = { document, position };
      return [];
    },
  });
  try {
    const providerId = `${extensionId}:*`;
    await commands.executeCommand("editor.action.inlineSuggest.trigger", { providerId });
  } catch (error) {
    log.warn(`Could not find the focused editor: ${describeError(error)}`);
  } finally {
    provider.dispose();
  }
  return cursor;
}
