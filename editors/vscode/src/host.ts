/** The status bar item for the active document's host, and the Select Host command. */

import { ConfigurationTarget, Disposable, StatusBarAlignment, window, workspace } from "vscode";
import type { Host } from "./description";
import { describeError, log } from "./messages";
import type { Server } from "./server";
import { SECTION } from "./settings";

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

export async function selectHost(server: Server): Promise<void> {
  const section = workspace.getConfiguration(
    SECTION,
    window.activeTextEditor?.document.uri ?? null,
  );
  const host = await askForHost(await server.hosts(), section.get("host", ""));
  if (host === undefined) {
    return;
  }
  const stored = section.inspect("host");
  let target = ConfigurationTarget.Global;
  if (stored?.workspaceFolderValue !== undefined) {
    target = ConfigurationTarget.WorkspaceFolder;
  } else if (workspace.workspaceFolders) {
    target = ConfigurationTarget.Workspace;
  }
  await section.update("host", host, target);
}

/** Returns the chosen host's name, "" for automatic, or undefined if the user cancels. */
async function askForHost(hosts: Host[], current: string): Promise<string | undefined> {
  if (hosts.length === 0) {
    const prompt = "The server did not list its hosts. Enter a name, or nothing for automatic.";
    return (await window.showInputBox({ prompt, value: current }))?.trim();
  }
  const automatic = { name: "", agent: "from .slash-lsp.toml" };
  const choices = [automatic, ...hosts].map(({ name, agent }) => ({
    name,
    label: name || "Automatic",
    description: name === current ? `${agent} · current` : agent,
  }));
  return (await window.showQuickPick(choices, { placeHolder: "Select a host" }))?.name;
}
