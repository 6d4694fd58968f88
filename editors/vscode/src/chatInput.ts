/** VS Code's Chat input, which extensions see as a document but never as the active editor. */

import { type Disposable, type TextDocument, workspace } from "vscode";
import { CHAT_INPUT_SCHEMES } from "./documents";

export class ChatInputs implements Disposable {
  private lastEdited: TextDocument | undefined;
  private readonly listener = workspace.onDidChangeTextDocument(({ document }) => {
    if (isChatInput(document) && document.getText()) {
      this.lastEdited = document;
    }
  });

  /** Returns the input edited last, since extensions cannot see which one has focus. */
  current(): TextDocument {
    const inputs = workspace.textDocuments.filter(isChatInput);
    const input =
      inputs.find((document) => document === this.lastEdited) ??
      inputs.find((document) => document.getText()) ??
      inputs[0];
    if (!input) {
      throw new Error(
        "No Chat input is open, or this version of VS Code hides it from extensions. " +
          'Use "Slash: New Chat Buffer" and "Slash: Copy Expansion" instead.',
      );
    }
    return input;
  }

  dispose(): void {
    this.listener.dispose();
  }
}

function isChatInput(document: TextDocument): boolean {
  return CHAT_INPUT_SCHEMES.includes(document.uri.scheme);
}
