/** Argument and result types of the server's `slash.*` commands. See docs/reference.md. */

import type { Position, Range } from "vscode-languageclient/node";
import type { Host } from "./description";

export interface SlashCommand {
  name: string;
  host: string;
  typed: string;
  aliases: string[];
  description: string;
  argumentHint: string | null;
  kind: string;
  status: "active" | "shadowed" | "not-loaded";
  source: string;
  path: string | null;
  shadowedBy: string | null;
  interceptedBy: string | null;
  reason: string | null;
  /** These five come with `details`. */
  package?: string | null;
  namespace?: string[];
  /** Its name without its package and namespace, or else `typed`. */
  label?: string;
  line?: number;
  failure?: string | null;
}

/** A package, a folder of loose skills or a nested project. */
export interface Place {
  kind: "package" | "skills" | "project";
  name: string;
  /** Relative to the listing's folder. */
  directory: string;
  commands: SlashCommand[];
}

export interface Listing {
  host: string;
  commands: SlashCommand[];
  folder?: string;
  packages?: Place[];
}

export interface HostsInUse {
  hosts: (Host & { reason: string })[];
  /** The names of those whose rules apply to the document or folder that was asked about. */
  applying: string[];
  isOverridden: boolean;
}

export interface ListRequest {
  uri?: string;
  all?: boolean;
  details?: boolean;
  packages?: boolean;
}

export interface ExpandRequest {
  uri: string;
  position?: Position;
  file?: boolean;
  preview?: boolean;
  inPlace?: boolean;
  host?: string;
  /** For a Chat input, the text to expand, which the input may have moved on from. */
  draft?: string;
}

export interface AttachedFile {
  path: string;
  /** The first and the last, counted from 1. */
  lines: [number, number] | null;
  /** It is outside the project, ignored or hidden. */
  private: boolean;
}

export interface Expansion {
  outcome: "expanded" | "passthrough" | "handled" | "not-run" | "error";
  text: string | null;
  command: SlashCommand | null;
  error: { code: string; message: string } | null;
  stages: { detail: string }[];
  warnings: string[];
  /** The shell commands in `text`, which the host would have run. */
  unrun?: string[];
  /** The host that got the message, or each of those that differ on it. */
  hosts?: Host[];
  /** These two come with a `draft`. */
  files?: AttachedFile[];
  misspelling?: string | null;
  range?: Range;
  version?: number;
}

export const UNCHANGED = "No command matches this text, so it would be sent unchanged.";

export function isAmbiguous({ error }: Expansion): boolean {
  return error?.code === "ambiguous-host";
}

/** Returns what the model would get, which for `passthrough` is the message itself. */
export function expandedText({ outcome, text }: Expansion): string | null {
  return outcome === "expanded" || outcome === "passthrough" ? text : null;
}

export function describeUnrun(unrun: string[], separator: ", " | "\n"): string {
  const lead = "These shell commands were not run, so the model gets them and not their output:";
  return `${lead}${separator === "\n" ? separator : " "}${unrun.join(separator)}`;
}

export function whyNotExpanded(expansion: Expansion): string {
  // Its last stage is the delivery, whose "sent at once" would read as if it had been sent.
  if (expansion.outcome === "passthrough") {
    return UNCHANGED;
  }
  if (expansion.outcome === "expanded") {
    return "This message names several commands. Put the cursor on the one to expand.";
  }
  return expansion.error?.message ?? expansion.stages.at(-1)?.detail ?? "Nothing was expanded.";
}
