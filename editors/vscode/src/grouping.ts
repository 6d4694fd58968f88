/** Groups a listing by place, host, source, kind and namespace. A winner holds what it shadows. */

import type { Host } from "./description";
import type { Listing, Place, SlashCommand } from "./protocol";

export interface CommandNode {
  command: SlashCommand;
  hidden: CommandNode[];
  parent?: CommandNode;
}

export interface GroupNode {
  label: string;
  kind: Place["kind"] | "host" | "source" | "kind" | "namespace" | "builtIn";
  members: Node[];
  /** What tells it from others of its label, such as its agents and its directory. */
  notes?: string[];
  isCollapsed?: boolean;
}

export type Node = GroupNode | CommandNode;

/** About a screenful. */
const MOST_OPEN_ROWS = 30;
const COMMANDS = "Commands";
const SKILLS = "Skills";
/** In the order shown. Any other kind is its own heading. */
const HEADINGS: Record<string, string> = {
  builtin: COMMANDS,
  bundled: COMMANDS,
  custom: COMMANDS,
  extension: COMMANDS,
  file: COMMANDS,
  template: COMMANDS,
  skill: SKILLS,
  workflow: "Workflows",
  agent: "Subagents",
  hook: "Hooks",
};

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

/** Returns the top rows: what the folder publishes, what runs in it, and its nested projects. */
export function groupListing({ commands, packages = [] }: Listing, hosts: Host[]): Node[] {
  const agentOf = (host: string) => hosts.find(({ name }) => name === host)?.agent ?? host;
  const byHost = (all: SlashCommand[], group: (own: SlashCommand[]) => Node[]): Node[] => {
    const groups = [...groupBy(all, ({ host }) => [agentOf(host)])];
    return groups.length > 1
      ? groups.map(([label, own]) => ({ label, kind: "host", members: group(own) }))
      : group(all);
  };
  const places = (kind: Place["kind"], group: (own: SlashCommand[]) => Node[]) =>
    packages
      .filter((place) => place.kind === kind)
      .map(({ name, directory, commands }): GroupNode => {
        const agents = [...new Set(commands.map(({ host }) => agentOf(host)))].join(", ");
        const notes = [name, "."].includes(directory) ? [agents] : [agents, directory];
        return { label: name, kind, notes, members: byHost(commands, group) };
      })
      .sort((a, b) => naturally(a.label, b.label));
  return collapseIfLarge([
    ...places("package", (own) => byKind(winners(own), [])),
    ...places("skills", (own) => byKind(winners(own), [SKILLS])),
    ...byHost(commands, bySource),
    ...places("project", bySource),
  ]);
}

/** Collapses the built-ins, and groups that would push one another off the screen. */
function collapseIfLarge(nodes: Node[]): Node[] {
  const files = nodes.map((node) => commandsIn(node).filter(({ command }) => command.path).length);
  const total = files.reduce((sum, count) => sum + count, 0);
  const isLarge = total > MOST_OPEN_ROWS && files.filter(Boolean).length > 1;
  for (const group of nodes.filter((node): node is GroupNode => "members" in node)) {
    group.isCollapsed = isLarge || group.kind === "builtIn";
    collapseIfLarge(group.members);
  }
  return nodes;
}

/** Returns the commands that no other hides, each with those that it hides. */
function winners(commands: SlashCommand[]): CommandNode[] {
  const nodes = commands.map((command): CommandNode => ({ command, hidden: [] }));
  const active = nodes.filter(({ command }) => command.status === "active");
  const byName = groupBy(active, ({ command }) => [command.name, ...command.aliases]);
  for (const node of nodes) {
    const candidates = (byName.get(node.command.name) ?? []).filter((other) => other !== node);
    node.parent = candidates.find((other) => hides(other.command, node.command));
    node.parent?.hidden.push(node);
  }
  return nodes.filter((node) => !node.parent).sort(shadowingFirstThenByName);
}

function bySource(commands: SlashCommand[]): GroupNode[] {
  return [...groupBy(winners(commands), ({ command }) => [command.source])]
    .map(([label, members]): GroupNode => {
      const isBuiltIn = members.every(({ command }) => !command.path);
      const kind = members[0]?.command.package ? "package" : "source";
      const loose = kind === "package" ? [] : [COMMANDS, SKILLS];
      return { label, kind: isBuiltIn ? "builtIn" : kind, members: byKind(members, loose) };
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

/** Groups by heading. Those under one of the `loose` headings get no group. */
function byKind(nodes: CommandNode[], loose: string[]): Node[] {
  const headingOf = ({ command }: CommandNode) => HEADINGS[command.kind] ?? command.kind;
  const headed = groupBy(nodes, (node) => [headingOf(node)]);
  const groups = [...new Set([...Object.values(HEADINGS), ...headed.keys()])]
    .filter((label) => headed.has(label) && !loose.includes(label))
    .map((label): GroupNode => {
      return { label, kind: "kind", members: byNamespace(headed.get(label) ?? [], 0) };
    });
  const others = nodes.filter((node) => loose.includes(headingOf(node)));
  return [...byNamespace(others, 0), ...groups];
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
