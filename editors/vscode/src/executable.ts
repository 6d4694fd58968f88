/** Locates programs. Relative paths are ignored, since they could resolve into the workspace. */

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const IS_WINDOWS = process.platform === "win32";
const SUFFIX = IS_WINDOWS ? ".exe" : "";

export function findServer(configured: string): string | undefined {
  if (!configured) {
    return findPrograms("slash-lsp", searchPath())[0];
  }
  const path = expandHome(configured);
  return isAbsolute(path) && isProgram(path) ? path : undefined;
}

export function findPrograms(name: string, directories: string[]): string[] {
  return directories.map((directory) => join(directory, name + SUFFIX)).filter(isProgram);
}

export function searchPath(): string[] {
  // pipx and uv install here, which is often missing from the PATH of a desktop program.
  const local = join(homedir(), ".local", "bin");
  return [...(process.env.PATH ?? "").split(delimiter), local].filter((path) => isAbsolute(path));
}

/** Returns the path of a program in a Python virtual environment. */
export function programIn(environment: string, name: string): string {
  return join(environment, IS_WINDOWS ? "Scripts" : "bin", name + SUFFIX);
}

/** Returns the options for every run of the server. */
export function spawnOptions(): { cwd: string } {
  // The default is the workspace, where a relative PATH entry would find the workspace's programs.
  return { cwd: homedir() };
}

function expandHome(path: string): string {
  return /^~[\\/]/.test(path) ? join(homedir(), path.slice(2)) : path;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
