/** Keeps Chat from reading an expansion as its own syntax. */

import { extensions, lm } from "vscode";

/** Chat has no escape. This is invisible, and unlike a space it hides what follows from Chat. */
const WORD_JOINER = "\u2060";

/**
 * What Chat acts on at the start of a message: a command or prompt file, a participant, a shell
 * command in an agent's session, or a mark that hides the turn. The names cannot be listed.
 */
const OPENING = /^(\s*)(?=\/[^\s/]|@[\w.-]|!|<!-- vscode-)/;
/** Chat takes this for a tool anywhere in a message, if one has the name. */
const MENTION = /(?<!\S)#([\w-]+)/g;

/** Chat's own tools and tool sets that `lm.tools` omits, or lists under another name. */
const BUILT_IN_TOOLS = `
  agent artifactRules artifacts askQuestions browser execute extensions new read rename runTests
  todo usages vscode vscodeAutomations vscodeBrowser vscodeGeneral vscodeNotebooks vscodeTasks`;

/** `lm.tools` is newer than the oldest VS Code supported, but older than any that shares Chat. */
type WithTools = typeof lm & { tools: readonly { name: string }[] };

interface Contribution {
  name?: string;
  referenceName?: string;
  toolReferenceName?: string;
}

/** Returns the text to put in Chat's input: the same, unless Chat would act on some of it. */
export function asChatText(text: string): string {
  return text
    .replace(MENTION, (mention, name) => (isTool(name) ? WORD_JOINER + mention : mention))
    .replace(OPENING, `$1${WORD_JOINER}`);
}

function isTool(name: string): boolean {
  return (
    BUILT_IN_TOOLS.split(/\s+/).includes(name) ||
    contributedTools().includes(name) ||
    (lm as WithTools).tools.some((tool) => isMentionedAs(tool.name, name))
  );
}

function contributedTools(): (string | undefined)[] {
  return extensions.all
    .map(({ packageJSON }) => packageJSON.contributes)
    .flatMap((all) => [all?.languageModelTools, all?.languageModelToolSets].flat())
    .map((tool?: Contribution) => tool?.toolReferenceName ?? tool?.referenceName ?? tool?.name);
}

/** `run_task` is `#runTask`, and `mcp_server_tool` is both `#server` and `#tool`. */
function isMentionedAs(id: string, name: string): boolean {
  if (id.startsWith("mcp_")) {
    return `${id}_`.toLowerCase().includes(`_${name.toLowerCase()}_`);
  }
  return id.replace(/^vscode_/, "").replace(/_(.)/g, (_, letter) => letter.toUpperCase()) === name;
}
