/** Installs the server into the extension's storage, showing progress. */

import { ProgressLocation, window } from "vscode";
import * as failures from "./failures";
import { findInstallers, run } from "./installers";
import { describeError, log } from "./messages";
import type { Copy, Storage } from "./storage";

const TIMEOUT_MILLISECONDS = 10 * 60 * 1000;
const DEPENDENCY_CHECK = String.raw`
import csv, importlib.metadata as metadata, re
for needed in (each for each in metadata.requires("slash-lsp") if ";" not in each):
    found = metadata.distribution(re.match(r"[\w.-]+", needed)[0])
    for path, *_ in csv.reader(found.read_text("RECORD").splitlines()):
        if path.endswith((".py", ".so", ".pyd")):
            found.locate_file(path).stat()
`;
const CHECK_MILLISECONDS = 60_000;

/** Whether a copy has its dependencies. It imports most of them late, so a start does not tell. */
export async function isIntact({ python }: Copy): Promise<boolean> {
  try {
    await run([python, "-I", "-c", DEPENDENCY_CHECK], AbortSignal.timeout(CHECK_MILLISECONDS));
    return true;
  } catch (error) {
    log.error(describeError(error));
    return false;
  }
}

/** Returns the failure, if there is one. */
export async function installServer(
  storage: Storage,
  title: string,
): Promise<failures.Failure | undefined> {
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, async (progress, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    const timer = setTimeout(() => controller.abort(), TIMEOUT_MILLISECONDS);
    let failure = failures.NO_INSTALLER;
    try {
      // pip is tried after uv fails, since a private index may be configured only for pip.
      for (const installer of await findInstallers()) {
        try {
          failure = failures.STORAGE_UNUSABLE;
          await storage.add(async (folder, wheel) => {
            failure = failures.NO_ENVIRONMENT;
            progress.report({ message: "creating a Python environment" });
            await run(installer.createEnvironment(folder), controller.signal);
            failure = failures.NO_DEPENDENCIES;
            progress.report({ message: `getting its dependencies with ${installer.name}` });
            await run(installer.installWheel(folder, wheel), controller.signal);
          });
          return undefined;
        } catch (error) {
          log.error(describeError(error));
          if (controller.signal.aborted) {
            return token.isCancellationRequested ? failures.CANCELLED : failure;
          }
        }
      }
      return failure;
    } finally {
      clearTimeout(timer);
    }
  });
}
