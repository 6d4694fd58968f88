/** Shows a failure, and carries out the remedy that the user picks. */

import { commands, ConfigurationTarget, window, workspace } from "vscode";
import { findServer } from "./executable";
import type { Failure } from "./failures";
import { asPlainText, describeError, log, warn } from "./messages";
import { SECTION, serverPath } from "./settings";

interface Controls {
  install(): Promise<void>;
  restart(): Promise<void>;
}

/** The failure whose notification has not been answered. */
let shown: { message: string } | undefined;

/** Takes a failure's message out of view. VS Code can hide toasts only all at once. */
export async function withdrawReport(): Promise<void> {
  if (shown) {
    shown = undefined;
    await commands.executeCommand("notifications.hideToasts");
  }
}

export async function report({ message, remedies }: Failure, server: Controls): Promise<void> {
  log.warn(message);
  if (remedies.length === 0) {
    return;
  }
  if (shown?.message !== message) {
    await withdrawReport();
  }
  const own = (shown = { message });
  // Only an error stays in view until it is answered.
  const remedy = await window.showErrorMessage(asPlainText(message), ...remedies);
  if (shown === own) {
    shown = undefined;
  }
  switch (remedy) {
    case "Install":
    case "Reinstall":
      return server.install();
    case "Try Again":
    case "Restart":
      return server.restart();
    case "Set Path":
      return askForPath(server).catch((error) => warn(describeError(error)));
    case "Show Log":
      return log.show();
  }
}

/** Asks directly, since the Settings editor hides this setting in a remote window's User tab. */
async function askForPath(server: Controls): Promise<void> {
  const answer = await window.showInputBox({
    prompt: "The absolute path of slash-lsp. Leave it empty to find or install it automatically.",
    value: serverPath(),
    ignoreFocusOut: true,
    validateInput: (path) =>
      path.trim() && !findServer(path.trim()) ? "This is not the absolute path of a program." : "",
  });
  const path = answer?.trim();
  if (path === serverPath()) {
    await server.restart();
  } else if (path !== undefined) {
    // The change restarts the server. In a remote window, it goes to the remote's settings.
    const section = workspace.getConfiguration(SECTION);
    await section.update("serverPath", path || undefined, ConfigurationTarget.Global);
  }
}
