/** The wheel that the extension carries, and the copies of the server installed from it. */

import { createHash } from "node:crypto";
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { ExtensionContext } from "vscode";
import { programIn } from "./executable";
import { describeError, log } from "./messages";

/** Written last, so that an interrupted installation is never started. */
const COMPLETE = "complete";
const ABANDONED_MILLISECONDS = 24 * 60 * 60 * 1000;

export interface Copy {
  program: string;
  python: string;
  /** Whether it came from the wheel that the extension carries now. */
  isCurrent: boolean;
}

export class Storage {
  private readonly root: string;
  private readonly wheels: string;

  constructor(context: ExtensionContext) {
    this.root = join(context.globalStorageUri.fsPath, "servers");
    this.wheels = context.asAbsolutePath(join("dist", "server"));
  }

  /** Returns the newest copy of the current wheel, or else of any wheel. */
  async find(): Promise<Copy | undefined> {
    const folders = await this.completeFolders();
    if (!folders[0]) {
      return undefined;
    }
    const prefix = await prefixFor(await this.wheel());
    const current = folders.find((folder) => basename(folder).startsWith(prefix));
    const folder = current ?? folders[0];
    const [program, python] = [programIn(folder, "slash-lsp"), programIn(folder, "python")];
    return { program, python, isCurrent: !!current };
  }

  /** Has `fill` install the wheel in a new folder, so that two windows never write to one. */
  async add(fill: (folder: string, wheel: string) => Promise<void>): Promise<void> {
    const wheel = await this.wheel();
    await mkdir(this.root, { recursive: true });
    const folder = await mkdtemp(join(this.root, await prefixFor(wheel)));
    try {
      await fill(folder, wheel);
      await writeFile(join(folder, COMPLETE), "");
    } catch (error) {
      await remove(folder);
      throw error;
    }
    await this.prune();
  }

  private async wheel(): Promise<string> {
    const name = (await list(this.wheels)).find((name) => name.endsWith(".whl"));
    if (!name) {
      throw new Error("The extension lacks the server's wheel. Reinstall the extension.");
    }
    return join(this.wheels, name);
  }

  /** Removes old copies. Another window may still run the previous one, or be installing one. */
  private async prune(): Promise<void> {
    const complete = await this.completeFolders();
    for (const folder of await this.folders()) {
      const isAbandoned = Date.now() - (await modified(folder)) > ABANDONED_MILLISECONDS;
      if (complete.includes(folder) ? complete.indexOf(folder) > 1 : isAbandoned) {
        await remove(folder);
      }
    }
  }

  private async folders(): Promise<string[]> {
    return (await list(this.root)).map((name) => join(this.root, name));
  }

  /** Returns the folders of the finished installations, newest first. */
  private async completeFolders(): Promise<string[]> {
    const dated = await Promise.all(
      (await this.folders()).map(async (folder) => ({
        folder,
        time: await modified(join(folder, COMPLETE)),
      })),
    );
    return dated
      .filter(({ time }) => time > 0)
      .sort((one, other) => other.time - one.time)
      .map(({ folder }) => folder);
  }
}

/** Names a wheel by its content, since two builds can have one version number. */
async function prefixFor(wheel: string): Promise<string> {
  const digest = createHash("sha256").update(await readFile(wheel));
  return `${digest.digest("hex").slice(0, 12)}-`;
}

function list(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** Returns the time of the last change, or 0 if the path is missing. */
async function modified(path: string): Promise<number> {
  return (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch((error) =>
    log.warn(describeError(error)),
  );
}
