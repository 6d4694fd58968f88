/** The `slash` section, and which parts of it a workspace has no say in. */

import { Uri, workspace } from "vscode";

export const SECTION = "slash";

/** Machine scope filters the dotted key only: a workspace can still nest it in `"slash": {}`. */
function userSetting(key: string): unknown {
  return workspace.getConfiguration(SECTION).inspect(key)?.globalValue;
}

export function serverPath(): string {
  const path = userSetting("serverPath");
  return typeof path === "string" ? path.trim() : "";
}

/** Returns every key of the section, except those that a workspace must not control. */
export function settingsForServer(scope: Uri | undefined): object {
  return {
    ...workspace.getConfiguration(undefined, scope ?? null).get<object>(SECTION),
    // The server unwraps a nested section, which would bypass the guard on `trustScripts`.
    [SECTION]: undefined,
    serverPath: undefined,
    // The scripts are the workspace's own, so the user's consent is not enough without trust.
    trustScripts: workspace.isTrusted && userSetting("trustScripts") === true,
  };
}

/** Those of every folder, since one server serves them all. */
export function chatPatterns(): string[] {
  const patterns = [null, ...(workspace.workspaceFolders ?? [])].flatMap((scope) =>
    workspace.getConfiguration(SECTION, scope).get<unknown>("chatPatterns"),
  );
  return [...new Set(patterns.filter((pattern) => typeof pattern === "string"))];
}
