/** The `slash` settings, including those that a workspace cannot set. */

import { Uri, workspace } from "vscode";

export const SECTION = "slash";

/**
 * Returns a setting's user-level value. Machine scope is not enough: it filters only the dotted
 * key, and a workspace can nest the key in `"slash": {}`.
 */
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

/** Returns the chat patterns of every workspace folder, since they share one server. */
export function chatPatterns(): string[] {
  const patterns = [null, ...(workspace.workspaceFolders ?? [])].flatMap((scope) =>
    workspace.getConfiguration(SECTION, scope).get<unknown>("chatPatterns"),
  );
  return [...new Set(patterns.filter((pattern) => typeof pattern === "string"))];
}
