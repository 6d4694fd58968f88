/** The server's hosts and file patterns, from `slash-lsp --describe`. */

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { spawnOptions } from "./executable";
import { describeError, log } from "./messages";

const TIMEOUT_MILLISECONDS = 15_000;

export interface Host {
  name: string;
  agent: string;
}

export interface Description {
  hosts: Host[];
  /** Globs for the files that define or configure commands. */
  files: string[];
  /** Globs for the files that agents open in `$EDITOR`. */
  promptFiles: string[];
}

/** The description used when the server gives none. */
export const FALLBACK: Description = {
  hosts: [],
  files: ["**/.slash-lsp.toml", "**/commands/**/*.toml"],
  promptFiles: [],
};

/** Returns the server's description, or `FALLBACK` on any failure. */
export async function describeServer(program: string): Promise<Description> {
  try {
    const run = promisify(execFile)(program, ["--describe"], {
      ...spawnOptions(),
      timeout: TIMEOUT_MILLISECONDS,
      killSignal: "SIGKILL",
      windowsHide: true,
    });
    // A wrapper script that drops the flag starts the server, which exits at end of input.
    run.child.stdin?.end();
    return parse((await run).stdout);
  } catch (error) {
    // Only logged: an older server still works, and a broken one is reported when it starts.
    log.warn(`--describe failed, so default file patterns apply: ${describeError(error)}`);
    return FALLBACK;
  }
}

function parse(output: string): Description {
  const { hosts, files, promptFiles } = JSON.parse(output);
  if (!isListOf(hosts, isHost) || !isListOf(files, isString) || !isListOf(promptFiles, isString)) {
    throw new Error("Unexpected output.");
  }
  return { hosts, files, promptFiles };
}

function isListOf<Item>(value: unknown, isItem: (item: unknown) => item is Item): value is Item[] {
  return Array.isArray(value) && value.every(isItem);
}

function isHost(value: unknown): value is Host {
  const host = value as Partial<Host> | null;
  return isString(host?.name) && isString(host?.agent);
}

function isString(value: unknown): value is string {
  return typeof value === "string";
}
