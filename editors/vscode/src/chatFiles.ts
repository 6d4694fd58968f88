/** The files that go to the model with a message in Chat. */

import { type ChatRequest, commands, Location, Uri, window } from "vscode";
import { asPlainText } from "./messages";
import type { Expansion } from "./protocol";

/** Chat adds these to every request by itself: instructions, and what the editor shows. */
const AUTOMATIC = /^vscode\.(?:instructions|prompt|customizations|implicit)/;

export interface ChatFile {
  uri: Uri;
  /** The first and the last, counted from 1. */
  lines?: [number, number] | null;
}

/** Returns an expansion's files, after asking about any secret. Undefined if the user cancels. */
export async function chooseFiles({ files = [] }: Expansion): Promise<ChatFile[] | undefined> {
  const secrets = files.filter((file) => file.private).map(({ path }) => path);
  const lead = "The command names files that are outside the project, ignored or hidden:";
  const options = { modal: true, detail: asPlainText([lead, ...secrets].join("\n")) };
  const answer = secrets.length
    ? await window.showWarningMessage("Attach private files?", options, "Leave Out", "Attach")
    : "Attach";
  return answer
    ? files
        .filter((file) => answer === "Attach" || !file.private)
        .map(({ path, lines }) => ({ uri: Uri.file(path), lines }))
    : undefined;
}

/** Returns the files that the user attached, and whether there is more, such as a pasted image. */
export function filesOf({ references }: ChatRequest): { files: ChatFile[]; hasOthers: boolean } {
  const own = references.filter(({ id }) => !AUTOMATIC.test(id));
  const files = own.flatMap(({ value }): ChatFile[] => {
    if (value instanceof Location) {
      return [{ uri: value.uri, lines: [value.range.start.line + 1, value.range.end.line + 1] }];
    }
    return value instanceof Uri ? [{ uri: value }] : [];
  });
  return { files, hasOthers: files.length < own.length };
}

/** Adds files to the draft of the chat that had focus last. */
export async function attach(files: ChatFile[]): Promise<void> {
  const attachFiles = files.map(({ uri, lines }) => (lines ? { uri, range: rangeOf(lines) } : uri));
  if (files.length > 0) {
    await commands.executeCommand("workbench.action.chat.open", { attachFiles });
  }
}

function rangeOf([startLineNumber, endLineNumber]: [number, number]) {
  return { startLineNumber, startColumn: 1, endLineNumber, endColumn: 2 ** 30 };
}
