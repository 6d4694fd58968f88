/** The document selector: which documents attach to the server. */

import { type TextDocument, type Uri, workspace } from "vscode";
import type { Description } from "./description";
import { chatPatterns } from "./settings";

export const CHAT_LANGUAGE = "slash-chat";
export const CHAT_INPUT_SCHEMES = ["chatSessionInput", "sessions-chat"];

const LANGUAGES = [CHAT_LANGUAGE, "markdown", "prompt", "skill", "chatagent", "instructions"];

export type Selector = { scheme: string; language?: string; pattern?: string }[];

export function documentSelector({ files, promptFiles }: Description): Selector {
  const globs = [...files, ...promptFiles, ...chatPatterns().flatMap(globsCovering)];
  return [
    ...["untitled", ...CHAT_INPUT_SCHEMES].map((scheme) => ({ scheme })),
    ...LANGUAGES.map((language) => ({ scheme: "file", language })),
    ...globs.map((pattern) => ({ scheme: "file", pattern })),
  ];
}

/** Whether this is a Chat input, which extensions see as a document but never as an editor. */
export function isChatInput({ uri }: { uri: Uri }): boolean {
  return CHAT_INPUT_SCHEMES.includes(uri.scheme);
}

export function chatInputs(): TextDocument[] {
  return workspace.textDocuments.filter(isChatInput);
}

/** Converts a gitignore-style pattern to globs. They may match more; the server filters exactly. */
function globsCovering(pattern: string): string[] {
  const core = pattern.trim().replace(/^~?\/|\/$/g, "");
  return core && !/^[!#]/.test(pattern) ? [`**/${core}`, `**/${core}/**`] : [];
}
