/** Middleware that adapts the server's answers to VS Code's Chat input. */

import type { Middleware } from "vscode-languageclient/node";

export const chatMiddleware: Middleware = {};
