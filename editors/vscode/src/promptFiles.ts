/** Sets the chat language on the files that agents open in `$EDITOR`. */

import { Disposable, languages, type TextDocument, workspace } from "vscode";
import { CHAT_LANGUAGE } from "./documents";
import { describeError, log } from "./messages";
import type { Server } from "./server";

export function detectPromptFiles(server: Server): Disposable {
  // A language change reopens the document, and must not be undone if the user made it.
  const detected = new WeakSet<TextDocument>();

  function detect(document: TextDocument): void {
    if (detected.has(document) || !matches(document, server.description.promptFiles)) {
      return;
    }
    detected.add(document);
    if (!matches(document, associatedGlobs(document))) {
      languages
        .setTextDocumentLanguage(document, CHAT_LANGUAGE)
        .then(undefined, (error) => log.warn(describeError(error)));
    }
  }

  return Disposable.from(
    workspace.onDidOpenTextDocument(detect),
    server.onDidChange(() => workspace.textDocuments.forEach(detect)),
  );
}

/** Returns the globs in `files.associations`, which take precedence over detection. */
function associatedGlobs(document: TextDocument): string[] {
  const associations = workspace.getConfiguration("files", document).get<object>("associations");
  return Object.keys(associations ?? {}).map((glob) => (glob.includes("/") ? glob : `**/${glob}`));
}

function matches(document: TextDocument, globs: string[]): boolean {
  const selector = globs.map((pattern) => ({ scheme: "file", pattern }));
  return languages.match(selector, document) > 0;
}
