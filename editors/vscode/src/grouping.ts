/** Arranging a listing by source, with each hidden command under the one that takes its name. */

import type { SlashCommand } from "./protocol";

export interface CommandNode {
  command: SlashCommand;
  hidden: CommandNode[];
  parent?: CommandNode;
}

export interface SourceNode {
  source: string;
  members: CommandNode[];
  /** It comes with the agent, so it matters less than the user's own files. */
  isBuiltIn: boolean;
}

export function groupBySource(commands: SlashCommand[]): SourceNode[] {
  const nodes = commands.map((command): CommandNode => ({ command, hidden: [] }));
  const active = nodes.filter(({ command }) => command.status === "active");
  const byName = groupBy(active, ({ command }) => [command.name, ...command.aliases]);
  for (const node of nodes) {
    const rivals = (byName.get(node.command.name) ?? []).filter((rival) => rival !== node);
    node.parent = rivals.find((rival) => hides(rival.command, node.command));
    node.parent?.hidden.push(node);
  }
  const roots = nodes.filter((node) => !node.parent).sort(takersFirstThenByName);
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

/** A built-in that takes a file's name would be lost among the dozens that do not. */
function takersFirstThenByName(a: CommandNode, b: CommandNode): number {
  const takes = (node: CommandNode) => Number(!node.command.path && node.hidden.length > 0);
  return takes(b) - takes(a) || a.command.name.localeCompare(b.command.name);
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
