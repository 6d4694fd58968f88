/** The status bar item: the current host and folder, or why there is none. */

import { Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import type { Current } from "./current";
import { asPlainText, describeError, log } from "./messages";
import type { Server } from "./server";

const SELECT = "Select the agent whose slash commands apply";

export function showStatus(server: Server, current: Current): Disposable {
  const item = window.createStatusBarItem("slashLsp.host", StatusBarAlignment.Right);
  item.name = "Slash Commands Host";
  let latestRequest = 0;

  function show(text: string, tooltip: string, command: string): void {
    const isStopped = server.status.state === "stopped";
    item.backgroundColor = isStopped ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    Object.assign(item, { text, tooltip, command }).show();
  }

  async function update(): Promise<void> {
    const request = ++latestRequest;
    const { status } = server;
    if (status.state === "stopped") {
      const tooltip = `${status.reason} Click to restart it.`;
      return show("$(error) Slash: stopped", tooltip, "slashLsp.restartServer");
    }
    if (status.state === "starting") {
      // Select Host waits for the start, so a click during a restart is not lost.
      return show("$(loading~spin) Slash: starting", SELECT, "slashLsp.selectHost");
    }
    const { uri, folder } = current;
    const { host } = await server.list({ uri: uri?.toString(), hostOnly: true });
    if (request === latestRequest) {
      const where = folder && workspace.workspaceFolders?.[1] ? ` · ${folder.name}` : "";
      show(asPlainText(`Slash: ${host}${where}`), SELECT, "slashLsp.selectHost");
    }
  }

  const tryUpdate = () => update().catch((error) => log.error(describeError(error)));
  return Disposable.from(
    item,
    current.onDidChange(tryUpdate),
    // `current` waits for the server, which may be the thing that has failed.
    server.onDidChange(() => server.status.state !== "running" && tryUpdate()),
  );
}
