/** Finds and runs uv or Python to install a wheel, out of the workspace's reach. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, parse, relative, sep } from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";
import { findPrograms, programIn, searchPath } from "./executable";
import { describeError, log } from "./messages";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
// Debian ships ensurepip separately, and without it a virtual environment has no pip.
const PYTHON_CHECK = "import sys, ensurepip; sys.exit(sys.version_info < (3, 11))";
const CHECK_MILLISECONDS = 15_000;

export type Command = [program: string, ...args: string[]];

export interface Installer {
  name: string;
  createEnvironment(folder: string): Command;
  installWheel(folder: string, wheel: string): Command;
}

/** Returns the usable installers, fastest first. */
export async function findInstallers(): Promise<Installer[]> {
  const [uv] = findPrograms("uv", [...outsideWorkspace(), join(homedir(), ".cargo", "bin")]);
  const python = await findPython();
  return [...(uv ? [uvInstaller(uv)] : []), ...(python ? [pipInstaller(python)] : [])];
}

/** Runs a command with the user's configuration, such as a package index, but no project's. */
export async function run([program, ...args]: Command, signal: AbortSignal): Promise<void> {
  log.info(`Running ${[program, ...args].join(" ")}`);
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(PATH|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV)$/i.test(name),
  );
  const running = promisify(execFile)(program, args, {
    // uv reads uv.toml from every parent of its directory, and a workspace can be such a parent.
    cwd: parse(homedir()).root,
    env: { ...Object.fromEntries(kept), PATH: outsideWorkspace().join(delimiter) },
    signal,
    windowsHide: true,
  });
  // A prompt for a password must fail rather than wait.
  running.child.stdin?.end();
  await running;
}

function uvInstaller(uv: string): Installer {
  return {
    name: "uv",
    createEnvironment: (folder) => [uv, "venv", "--no-project", "--python", ">=3.11", folder],
    installWheel: (folder, wheel) => [
      uv,
      ...["pip", "install", "--python", programIn(folder, "python"), wheel],
    ],
  };
}

function pipInstaller(python: string): Installer {
  return {
    name: "pip",
    createEnvironment: (folder) => [python, "-I", "-m", "venv", folder],
    installWheel: (folder, wheel) => [
      programIn(folder, "python"),
      ...["-I", "-m", "pip", "install", "--quiet", "--no-input", "--no-user", "--no-compile"],
      // With the default of five retries, pip takes minutes to report that it is offline.
      ...["--disable-pip-version-check", "--prefer-binary", "--retries", "1", wheel],
    ],
  };
}

async function findPython(): Promise<string | undefined> {
  for (const python of PYTHONS.flatMap((name) => findPrograms(name, outsideWorkspace()))) {
    // This one is too old, and running it opens a dialog if Xcode's tools are absent.
    if (process.platform === "darwin" && python === "/usr/bin/python3") {
      continue;
    }
    try {
      await run([python, "-I", "-c", PYTHON_CHECK], AbortSignal.timeout(CHECK_MILLISECONDS));
      return python;
    } catch (error) {
      log.info(`${python} is not Python 3.11 or later with venv: ${describeError(error)}`);
    }
  }
  return undefined;
}

/** Returns the search path without the workspace's directories, such as an active `.venv/bin`. */
function outsideWorkspace(): string[] {
  const folders = (workspace.workspaceFolders ?? [])
    .map(({ uri }) => uri.fsPath)
    // An open home directory holds the user's own programs.
    .filter((folder) => !contains(folder, homedir()));
  return searchPath().filter((directory) => !folders.some((folder) => contains(folder, directory)));
}

function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== "..";
}
