/** Argument and result types of the server's `slash.*` commands. See docs/reference.md. */

import type { Position, Range } from "vscode-languageclient/node";

export interface SlashCommand {
  name: string;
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
}

export interface Listing {
  host: string;
  commands: SlashCommand[];
}

export interface ListRequest {
  uri?: string;
  all?: boolean;
  hostOnly?: boolean;
}

export interface ExpandRequest {
  uri: string;
  position?: Position;
  file?: boolean;
  preview?: boolean;
}

export interface Expansion {
  outcome: "expanded" | "passthrough" | "handled" | "not-run" | "error";
  text: string | null;
  command: SlashCommand | null;
  error: { code: string; message: string } | null;
  stages: { detail: string }[];
  warnings: string[];
  range?: Range;
  version?: number;
}

export function expandedText(expansion: Expansion): string | null {
  return expansion.outcome === "expanded" ? expansion.text : null;
}

export function whyNotExpanded(expansion: Expansion): string {
  // Its last stage is the delivery, whose "sent at once" would read as if it had been sent.
  if (expansion.outcome === "passthrough") {
    return "No command matches this text, so it would be sent unchanged.";
  }
  if (expansion.outcome === "expanded") {
    return "This message names several commands. Put the cursor on the one to expand.";
  }
  return expansion.error?.message ?? expansion.stages.at(-1)?.detail ?? "Nothing was expanded.";
}
