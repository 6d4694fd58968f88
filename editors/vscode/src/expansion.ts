/** Expands an invocation in place, or to the clipboard. */

import { env, type Position, Range, type TextDocument, workspace, WorkspaceEdit } from "vscode";
import { confirm, inform, warn } from "./messages";
import { expandedText, type ExpandRequest, type Expansion, whyNotExpanded } from "./protocol";
import type { Server } from "./server";

export interface Cursor {
  document: TextDocument;
  position: Position;
}

export function requestAt({ document, position }: Cursor): ExpandRequest {
  const { line, character } = position;
  return { uri: document.uri.toString(), position: { line, character } };
}

export async function expandInPlace(server: Server, cursor: Cursor): Promise<void> {
  const expansion = await server.expand(requestAt(cursor));
  const text = expandedText(expansion);
  if (text === null || !expansion.range) {
    return explain(expansion);
  }
  if (expansion.version !== cursor.document.version) {
    return warn("The document changed during expansion, so it was not edited.");
  }
  const { start, end } = expansion.range;
  const range = new Range(start.line, start.character, end.line, end.character);
  const edit = new WorkspaceEdit();
  edit.replace(cursor.document.uri, range, text);
  if (!(await workspace.applyEdit(edit))) {
    return warn('The text could not be replaced. Try "Slash: Copy Expansion".');
  }
  confirm("Expanded", expansion.warnings);
}

export async function copyExpansion(server: Server, cursor: Cursor): Promise<void> {
  const expansion = await server.expand(requestAt(cursor));
  const text = expandedText(expansion);
  if (text === null) {
    return explain(expansion);
  }
  await env.clipboard.writeText(text);
  confirm("Copied the expansion", expansion.warnings);
}

function explain(expansion: Expansion): void {
  const reason = whyNotExpanded(expansion);
  const further = expansion.warnings.filter((warning) => !reason.includes(warning));
  inform([reason, ...further].join(" "));
}
