/** The status bar item: the current hosts and folder, or why there is none. */

import { Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import type { Current } from "./current";
import { asPlainText, describeError, log } from "./messages";
import type { HostsInUse } from "./protocol";
import type { Server } from "./server";

const SELECT = "Click to select a host.";
const OUTDATED =
  "The slash-lsp server is older than this extension. Upgrade it, then click to restart it.";
const MOST_NAMES = 3;

export function showStatus(server: Server, current: Current): Disposable {
  const item = window.createStatusBarItem("slashLsp.host", StatusBarAlignment.Right);
  item.name = "Slash Commands Host";
  let latestRequest = 0;

  function show(text: string, tooltip: string, command: string): void {
    const isError = server.status.state === "stopped" || server.isOutdated;
    item.backgroundColor = isError ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    Object.assign(item, { text, tooltip, command }).show();
  }

  async function update(): Promise<void> {
    const request = ++latestRequest;
    const { status } = server;
    if (status.state === "stopped") {
      const remedy = status.needsReinstall ? "reinstall" : "restart";
      const tooltip = `${status.reason} Click to ${remedy} it.`;
      return show("$(error) Slash: stopped", tooltip, `slashLsp.${remedy}Server`);
    }
    if (status.state === "starting") {
      // Select Host waits for the start, so a click during a restart is not lost.
      return show("$(loading~spin) Slash: starting", SELECT, "slashLsp.selectHost");
    }
    if (server.isOutdated) {
      return show("$(error) Slash: upgrade the server", OUTDATED, "slashLsp.restartServer");
    }
    const { uri, folder } = current;
    const inUse = await server.hostsInUse(uri);
    if (request === latestRequest) {
      const where = folder && workspace.workspaceFolders?.[1] ? ` · ${folder.name}` : "";
      show(asPlainText(`Slash: ${label(inUse)}${where}`), explain(inUse), "slashLsp.selectHost");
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

function label({ applying, isOverridden }: HostsInUse): string {
  const names = applying.length > MOST_NAMES ? `${applying.length} hosts` : applying.join(", ");
  return isOverridden ? `${names} (editor setting)` : names;
}

function explain({ hosts, applying, isOverridden }: HostsInUse): string {
  const others = applying.filter((name) => !hosts.some((host) => host.name === name));
  const lines = [
    ...others.map((name) => `${name}: reads this file`),
    ...hosts.map(({ agent, reason }) => `${agent}: ${reason}`),
    ...(isOverridden ? ["The command line does not read slash.host, so it may differ."] : []),
    SELECT,
  ];
  return asPlainText(lines.join("\n"));
}
