/** Which documents the server gets to see. */

import { chatPatterns } from "./settings";

export const CHAT_LANGUAGE = "slash-chat";
export const CHAT_INPUT_SCHEMES = ["chatSessionInput", "sessions-chat"];

const LANGUAGES = [CHAT_LANGUAGE, "markdown", "prompt", "skill", "chatagent", "instructions"];
const GLOBS = [
  "**/.gemini/commands/**/*.toml",
  "**/gemini-edit-*/buffer.txt",
  "**/.slash-lsp.toml",
];

export type Selector = { scheme: string; language?: string; pattern?: string }[];

export function documentSelector(): Selector {
  const globs = [...GLOBS, ...chatPatterns().flatMap(globsCovering)];
  return [
    ...["untitled", ...CHAT_INPUT_SCHEMES].map((scheme) => ({ scheme })),
    ...LANGUAGES.map((language) => ({ scheme: "file", language })),
    ...globs.map((pattern) => ({ scheme: "file", pattern })),
  ];
}

/** These may match more than the gitignore-style pattern does; the server applies it exactly. */
function globsCovering(pattern: string): string[] {
  const core = pattern.trim().replace(/^~?\/|\/$/g, "");
  return core && !/^[!#]/.test(pattern) ? [`**/${core}`, `**/${core}/**`] : [];
}
