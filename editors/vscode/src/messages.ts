/** Notifications and logging. Messages can quote project text, so they are shown as plain text. */

import { window } from "vscode";

const ZERO_WIDTH_SPACE = "\u200b";
const STATUS_MILLISECONDS = 10_000;
const STATUS_CHARACTERS = 80;

export const log = window.createOutputChannel("Slash Commands", { log: true });

/** Escapes text, so that VS Code renders no link for `[a](command:b)` and no icon for `$(a)`. */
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

/** Shows a success message in the status bar, and logs its warnings in full. */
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
