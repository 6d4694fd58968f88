/** The language client, with middleware that limits what a workspace can control. */

import { commands, Uri } from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  type Middleware,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  type StaticFeature,
} from "vscode-languageclient/node";
import { chatMiddleware } from "./chatMiddleware";
import type { Selector } from "./documents";
import { spawnOptions } from "./executable";
import { inform, log, warn } from "./messages";
import { SECTION, settingsForServer } from "./settings";

export const PREVIEW_FILE = "slashLsp.previewFile";

/** Tells the server that the extension offers hosts itself, so the server must not ask. */
const HOST_OFFER: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, slashHostOffer: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

export function createClient(command: string, documentSelector: Selector): LanguageClient {
  const middleware: Middleware = {
    ...chatMiddleware,
    executeCommand: (name, args, next) =>
      name === "slash.preview"
        ? commands.executeCommand(PREVIEW_FILE, Uri.parse(args[0].uri))
        : next(name, args),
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
  const client: LanguageClient = new LanguageClient(
    SECTION,
    "slash-lsp",
    { command, args: ["--stdio"], options: spawnOptions() },
    {
      documentSelector,
      middleware,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  client.registerFeature(HOST_OFFER);
  client.onNotification(ShowMessageNotification.type, ({ type, message }) =>
    type <= MessageType.Warning ? warn(message) : inform(message),
  );
  return client;
}

/** Notifies the server of a settings change, without values, so that it pulls them. */
export function announceSettings(client: LanguageClient): Promise<void> {
  return client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
}
