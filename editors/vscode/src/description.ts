/** The server's hosts and file patterns, from `slash-lsp --describe`. */

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { spawnOptions } from "./executable";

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

/** Returns the server's description. Throws if it gives none. */
export async function describeServer(program: string): Promise<Description> {
  const run = promisify(execFile)(program, ["--describe"], {
    ...spawnOptions(),
    timeout: TIMEOUT_MILLISECONDS,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  // A wrapper script that drops the flag starts the server, which exits at end of input.
  run.child.stdin?.end();
  const { hosts, files, promptFiles } = JSON.parse((await run).stdout);
  if (![hosts, files, promptFiles].every(Array.isArray)) {
    throw new Error("Unexpected output.");
  }
  return { hosts, files, promptFiles };
}
