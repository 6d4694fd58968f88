/** Locates the server. Relative paths are ignored, since they could resolve into the workspace. */

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const PROGRAM = process.platform === "win32" ? "slash-lsp.exe" : "slash-lsp";

export function findServer(configured: string): string | undefined {
  const candidates = configured ? [expandHome(configured)] : defaultLocations();
  return candidates.filter((path) => isAbsolute(path)).find(isProgram);
}

/** Returns the options for every run of the server. */
export function spawnOptions(): { cwd: string } {
  // The default is the workspace, where a relative PATH entry would find the workspace's programs.
  return { cwd: homedir() };
}

function expandHome(path: string): string {
  return /^~[\\/]/.test(path) ? join(homedir(), path.slice(2)) : path;
}

function defaultLocations(): string[] {
  // pipx installs here, which is often missing from the PATH of a program started from a desktop.
  const pipx = join(homedir(), ".local", "bin");
  const directories = [...(process.env.PATH ?? "").split(delimiter), pipx];
  return directories.map((directory) => join(directory, PROGRAM));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
