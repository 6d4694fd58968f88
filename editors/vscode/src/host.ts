/** The active document's host: shown in the status bar, and chosen from there. */

import { ConfigurationTarget, Disposable, StatusBarAlignment, window, workspace } from "vscode";
import { contributes } from "../package.json";
import { describeError, log } from "./messages";
import type { Server } from "./server";
import { SECTION } from "./settings";

const HOSTS = contributes.configuration.properties["slash.host"].enum;

export function showHost(server: Server): Disposable {
  const item = window.createStatusBarItem("slashLsp.host", StatusBarAlignment.Right);
  item.name = "Slash Commands Host";
  item.tooltip = "Select the agent whose slash commands apply";
  item.command = "slashLsp.selectHost";

  async function show(): Promise<void> {
    const document = window.activeTextEditor?.document;
    if (!server.isRunning || (document && !server.isAttached(document))) {
      return item.hide();
    }
    // With no editor open, this is the host of the Chat input.
    const { host } = await server.list({ uri: document?.uri.toString(), hostOnly: true });
    if (document === window.activeTextEditor?.document) {
      item.text = `Slash: ${host}`;
      item.show();
    }
  }

  const update = () => show().catch((error) => log.error(describeError(error)));
  return Disposable.from(
    item,
    server.onDidChange(update),
    window.onDidChangeActiveTextEditor(update),
  );
}

export async function selectHost(): Promise<void> {
  const section = workspace.getConfiguration(
    SECTION,
    window.activeTextEditor?.document.uri ?? null,
  );
  const choices = HOSTS.map((host) => ({
    host,
    label: host || "Automatic",
    description: [!host && "as .slash-lsp.toml says", host === section.get("host") && "current"]
      .filter(Boolean)
      .join(" · "),
  }));
  const choice = await window.showQuickPick(choices, { placeHolder: "Whose rules apply?" });
  if (!choice) {
    return;
  }
  const stored = section.inspect("host");
  let target = ConfigurationTarget.Global;
  if (stored?.workspaceFolderValue !== undefined) {
    target = ConfigurationTarget.WorkspaceFolder;
  } else if (workspace.workspaceFolders) {
    target = ConfigurationTarget.Workspace;
  }
  await section.update("host", choice.host, target);
}
