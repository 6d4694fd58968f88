/** The language client, with middleware that limits what a workspace can control. */

import { commands, Uri } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  type Middleware,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
} from "vscode-languageclient/node";
import { chatMiddleware } from "./chatMiddleware";
import type { Selector } from "./documents";
import { spawnOptions } from "./executable";
import { inform, log, warn } from "./messages";
import { renameMiddleware } from "./rename";
import { SECTION, settingsForServer } from "./settings";
import type { Watchdog } from "./watchdog";

export const PREVIEW_FILE = "slashLsp.previewFile";
export const SHOW_CONTEXT = "slashLsp.showContext";
/** For the server's commands that show a file's text as a message, ours that open a document. */
const VIEWERS: Record<string, string | undefined> = {
  "slash.preview": PREVIEW_FILE,
  "slash.showContext": SHOW_CONTEXT,
};

/** A client that only logs its errors. `Server` reports each failure once, with its remedy. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export function createClient(
  command: string,
  documentSelector: Selector,
  watchdog: Watchdog,
): LanguageClient {
  const middleware: Middleware = {
    ...chatMiddleware,
    ...renameMiddleware(() => client),
    executeCommand: (name, args, next) => {
      const viewer = VIEWERS[name];
      return viewer ? commands.executeCommand(viewer, Uri.parse(args[0].uri)) : next(name, args);
    },
    workspace: {
      configuration: ({ items }) =>
        items.map(({ section, scopeUri }) =>
          section === SECTION
            ? settingsForServer(scopeUri ? Uri.parse(scopeUri) : undefined)
            : null,
        ),
      didChangeConfiguration: () => announceSettings(client),
    },
  };
  const client: LanguageClient = new QuietClient(
    SECTION,
    "slash-lsp",
    { command, args: ["--stdio"], options: spawnOptions() },
    {
      documentSelector,
      middleware: watchdog.guard(middleware),
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  client.onNotification(ShowMessageNotification.type, ({ type, message }) =>
    type <= MessageType.Warning ? warn(message) : inform(message),
  );
  return client;
}

/** Notifies the server of a settings change, without values, so that it pulls them. */
export function announceSettings(client: LanguageClient): Promise<void> {
  return client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
}
