/** The commands that choose a folder's host, and the folder that Chat uses. */

import { ConfigurationTarget, window, workspace, type WorkspaceFolder } from "vscode";
import type { Current } from "./current";
import type { Host } from "./description";
import type { Server } from "./server";
import { SECTION } from "./settings";

export async function selectHost(server: Server, { folder }: Current): Promise<void> {
  const chosen = workspace.getConfiguration(SECTION, folder ?? null).get("host", "");
  const host = await askForHost(await server.hosts(), chosen, folder);
  if (host !== undefined) {
    await setHost(folder, host);
  }
}

/** Sets the host of one folder, or the user's if the window has no folder. */
export async function setHost(folder: WorkspaceFolder | undefined, host: string): Promise<void> {
  const target = folder ? ConfigurationTarget.WorkspaceFolder : ConfigurationTarget.Global;
  await workspace.getConfiguration(SECTION, folder ?? null).update("host", host, target);
}

export async function selectFolder(current: Current): Promise<void> {
  const placeHolder = "Select the folder whose commands Chat uses";
  const folder = await window.showWorkspaceFolderPick({ placeHolder });
  if (folder) {
    current.choose(folder);
  }
}

/** Returns the chosen host's name, "" for automatic, or undefined if the user cancels. */
async function askForHost(
  hosts: Host[],
  current: string,
  folder: WorkspaceFolder | undefined,
): Promise<string | undefined> {
  const title = folder ? `Host for ${folder.name}` : "Host";
  if (hosts.length === 0) {
    const prompt = "The server did not list its hosts. Enter a name, or nothing for automatic.";
    return (await window.showInputBox({ title, prompt, value: current }))?.trim();
  }
  const automatic = { name: "", agent: "from .slash-lsp.toml" };
  const choices = [automatic, ...hosts].map(({ name, agent }) => ({
    name,
    label: name || "Automatic",
    description: name === current ? `${agent} · current` : agent,
  }));
  return (await window.showQuickPick(choices, { title, placeHolder: "Select a host" }))?.name;
}
