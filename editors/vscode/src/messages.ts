/** Messages that quote names, paths and settings, any of which a project may have written. */

import { window } from "vscode";

const ZERO_WIDTH_SPACE = "\u200b";
const STATUS_MILLISECONDS = 10_000;
const STATUS_CHARACTERS = 80;

export const log = window.createOutputChannel("Slash Commands", { log: true });

/** VS Code would make a link of `[a](command:b)` and an icon of `$(a)`. */
export function asPlainText(text: string): string {
  return text.replace(/[\]$](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inform(text: string): void {
  void window.showInformationMessage(asPlainText(text));
}

export function warn(text: string): void {
  void window.showWarningMessage(asPlainText(text));
}

/** Says in the status bar that something worked. The log has its warnings in full. */
export function confirm(done: string, warnings: string[]): void {
  warnings.forEach((warning) => log.warn(warning));
  let text = `$(check) ${done}`;
  if (warnings.length > 0) {
    const all = warnings.join(" ").replace(/\s+/g, " ");
    const cut = `${all.slice(0, STATUS_CHARACTERS)}… (see Slash: Show Log)`;
    text = `$(warning) ${done}. ${asPlainText(all.length > STATUS_CHARACTERS ? cut : all)}`;
  }
  window.setStatusBarMessage(text, STATUS_MILLISECONDS);
}
