/** Middleware that adapts the server's answers to VS Code's Chat input. */

import { DiagnosticSeverity } from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { isChatInput } from "./documents";

export const chatMiddleware: Middleware = {
  handleDiagnostics(uri, diagnostics, next) {
    // Problems lists every severity but hints, which keep their mark and their hover.
    if (isChatInput({ uri })) {
      diagnostics.forEach((diagnostic) => (diagnostic.severity = DiagnosticSeverity.Hint));
    }
    next(uri, diagnostics);
  },
};
