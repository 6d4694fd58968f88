/** Groups a listing by source, with each shadowed command under the one that shadows it. */

import type { SlashCommand } from "./protocol";

export interface CommandNode {
  command: SlashCommand;
  hidden: CommandNode[];
  parent?: CommandNode;
}

export interface SourceNode {
  source: string;
  members: CommandNode[];
  /** Whether the source ships with the agent. These sort after the user's own files. */
  isBuiltIn: boolean;
}

export function groupBySource(commands: SlashCommand[]): SourceNode[] {
  const nodes = commands.map((command): CommandNode => ({ command, hidden: [] }));
  const active = nodes.filter(({ command }) => command.status === "active");
  const byName = groupBy(active, ({ command }) => [command.name, ...command.aliases]);
  for (const node of nodes) {
    const candidates = (byName.get(node.command.name) ?? []).filter((other) => other !== node);
    node.parent = candidates.find((other) => hides(other.command, node.command));
    node.parent?.hidden.push(node);
  }
  const roots = nodes.filter((node) => !node.parent).sort(shadowingFirstThenByName);
  return [...groupBy(roots, ({ command }) => [command.source])]
    .map(([source, members]) => ({
      source,
      members,
      isBuiltIn: members.every(({ command }) => !command.path),
    }))
    .sort((a, b) => Number(a.isBuiltIn) - Number(b.isBuiltIn) || a.source.localeCompare(b.source));
}

function hides(winner: SlashCommand, loser: SlashCommand): boolean {
  if (loser.status === "shadowed") {
    return winner.path === loser.shadowedBy && (!!winner.path || winner.kind === loser.kind);
  }
  return loser.status === "active" && winner.kind === loser.interceptedBy;
}

/** Sorts built-ins that shadow a file first, so that they stand out, and the rest by name. */
function shadowingFirstThenByName(a: CommandNode, b: CommandNode): number {
  const shadows = (node: CommandNode) => Number(!node.command.path && node.hidden.length > 0);
  return shadows(b) - shadows(a) || a.command.name.localeCompare(b.command.name);
}

function groupBy<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key) ?? [];
      group.push(item);
      groups.set(key, group);
    }
  }
  return groups;
}
