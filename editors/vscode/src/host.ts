/** The commands that choose a folder's host, and the folder that Chat uses. */

import { ConfigurationTarget, window, workspace, type WorkspaceFolder } from "vscode";
import type { Current } from "./current";
import { asPlainText } from "./messages";
import type { Server } from "./server";
import { SECTION } from "./settings";

const AUTOMATIC = { name: null, agent: "The agents that the project uses" };

/** Writes the host to the folder's `.slash-lsp.toml`, which the command line reads too. */
export async function selectHost(server: Server, { folder }: Current): Promise<void> {
  if (!folder) {
    throw new Error("A host is selected for a folder. Open one, or set slash.host.");
  }
  const { hosts } = await server.hostsInUse(folder.uri);
  const choices = [AUTOMATIC, ...server.description.hosts].map(({ name, agent }) => {
    const reason = hosts.find((host) => host.name === name)?.reason;
    const description = asPlainText(reason ? `${agent} · ${reason}` : agent);
    return { name, label: name ?? "Automatic", description };
  });
  const placeHolder = "Select the host to write to .slash-lsp.toml";
  const choice = await window.showQuickPick(choices, { title: folder.name, placeHolder });
  if (choice) {
    await server.execute("slash.selectHost", { uri: folder.uri.toString(), host: choice.name });
    await offerToClearSetting(folder, choice.name);
  }
}

export async function selectFolder(current: Current): Promise<void> {
  const placeHolder = "Select the folder whose commands Chat uses";
  const folder = await window.showWorkspaceFolderPick({ placeHolder });
  if (folder) {
    current.choose(folder);
  }
}

async function offerToClearSetting(folder: WorkspaceFolder, chosen: string | null): Promise<void> {
  const section = workspace.getConfiguration(SECTION, folder);
  const host = section.get<string>("host");
  if (!host || host === chosen) {
    return;
  }
  const values = section.inspect("host");
  const scopes = [
    { value: values?.workspaceFolderValue, target: ConfigurationTarget.WorkspaceFolder },
    { value: values?.workspaceValue, target: ConfigurationTarget.Workspace },
    { value: values?.globalValue, target: ConfigurationTarget.Global },
  ].filter(({ value }) => value);
  const whose = values?.globalValue ? "Your user" : "The workspace's";
  const message = `${whose} setting slash.host overrides .slash-lsp.toml, so ${host} still applies.`;
  if (await window.showWarningMessage(asPlainText(message), "Clear Setting")) {
    for (const { target } of scopes) {
      await section.update("host", undefined, target);
    }
  }
}
