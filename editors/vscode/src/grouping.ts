/** Groups a listing by host, source or package, and namespace. A winner holds what it shadows. */

import type { Host } from "./description";
import type { SlashCommand } from "./protocol";

export interface CommandNode {
  command: SlashCommand;
  hidden: CommandNode[];
  parent?: CommandNode;
}

export interface GroupNode {
  label: string;
  kind: "host" | "source" | "package" | "namespace" | "builtIn";
  members: Node[];
}

export type Node = GroupNode | CommandNode;

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

/** Returns a group for each host, or the groups of the only one. */
export function groupByHost(commands: SlashCommand[], hosts: Host[]): GroupNode[] {
  const groups = [...groupBy(commands, ({ host }) => [host])].map(([host, own]): GroupNode => {
    const label = hosts.find(({ name }) => name === host)?.agent ?? host;
    return { label, kind: "host", members: groupBySource(own) };
  });
  return groups.length > 1 ? groups : groupBySource(commands);
}

function groupBySource(commands: SlashCommand[]): GroupNode[] {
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
    .map(([label, members]): GroupNode => {
      const isBuiltIn = members.every(({ command }) => !command.path);
      const kind = members[0]?.command.package ? "package" : "source";
      return { label, kind: isBuiltIn ? "builtIn" : kind, members: byNamespace(members, 0) };
    })
    .sort(
      (a, b) =>
        Number(a.kind === "builtIn") - Number(b.kind === "builtIn") || naturally(a.label, b.label),
    );
}

/** Returns the commands in a group, at any depth. */
export function commandsIn(node: Node): CommandNode[] {
  return "members" in node ? node.members.flatMap(commandsIn) : [node];
}

function byNamespace(nodes: CommandNode[], depth: number): Node[] {
  const folderOf = ({ command }: CommandNode) => command.namespace?.slice(depth, depth + 1) ?? [];
  const groups = [...groupBy(nodes, folderOf)].map(
    ([label, members]): GroupNode => ({
      label,
      kind: "namespace",
      members: byNamespace(members, depth + 1),
    }),
  );
  return [...groups, ...nodes.filter((node) => folderOf(node).length === 0)];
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
  return shadows(b) - shadows(a) || naturally(a.command.name, b.command.name);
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
