/** The rows of the Slash Commands view. Every string here is shown as plain text. */

import { Range, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import { type CommandNode, commandsIn, type GroupNode } from "./grouping";
import type { SlashCommand } from "./protocol";

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const KIND_ICONS: Record<string, string> = {
  builtin: "terminal",
  extension: "extensions",
  custom: "file-code",
  skill: "lightbulb",
  workflow: "type-hierarchy-sub",
  agent: "person",
  hook: "zap",
};

const GROUP_ICONS = {
  host: "hubot",
  source: "library",
  package: "extensions",
  skills: "folder-library",
  project: "root-folder",
  kind: "list-unordered",
  namespace: "folder",
  builtIn: "package",
};

export function groupItem(group: GroupNode): TreeItem {
  const item = new TreeItem(group.label, group.isCollapsed ? Collapsed : Expanded);
  const members = commandsIn(group);
  const hidden = members.reduce((count, member) => count + member.hidden.length, 0);
  const unloaded = members.filter(({ command }) => command.status === "not-loaded").length;
  // Each host's copy of a package is counted in that host's group.
  const hasHosts = group.members.some((member) => "members" in member && member.kind === "host");
  const counts = [
    !hasHosts && members.length,
    hidden && `hiding ${hidden}`,
    unloaded && `${unloaded} not loaded`,
  ];
  const notes = [counts.filter(Boolean).join(", "), ...(group.notes ?? [])];
  item.description = notes.filter(Boolean).join(" · ");
  // Without an icon here, VS Code indents the members of some groups less than those of others.
  item.iconPath = new ThemeIcon(GROUP_ICONS[group.kind]);
  return item;
}

export function commandItem({ command, hidden, parent }: CommandNode): TreeItem {
  // A hidden copy sits under its winner, in a group that need not show its prefix.
  const label = parent ? command.typed : (command.label ?? command.typed);
  const item = new TreeItem(label, hidden.length > 0 ? Expanded : None);
  const status = statusLabel(command);
  const reason = command.reason ?? command.failure;
  const summary = status ? [status, parent ? command.source : reason] : [command.description];
  const shadows = hidden.length > 0 && `shadows ${hidden.length}`;
  item.description = [shadows, ...summary].filter(Boolean).join(" · ");
  item.iconPath = iconOf(command);
  item.tooltip = [
    `${command.typed} ${command.argumentHint ?? ""}`,
    command.description,
    reason ?? status,
    command.path,
  ]
    .filter(Boolean)
    .join("\n");
  if (command.path) {
    const line = command.line ?? 0;
    const place = [Uri.file(command.path), { selection: new Range(line, 0, line, 0) }];
    item.command = { command: "vscode.open", title: "Open", arguments: place };
  }
  return item;
}

function statusLabel(command: SlashCommand): string | null {
  if (command.status !== "active") {
    return command.status === "shadowed" ? "shadowed" : "not loaded";
  }
  return command.interceptedBy ? "intercepted" : command.failure ? "cannot run" : null;
}

function iconOf(command: SlashCommand): ThemeIcon {
  if (command.status === "not-loaded") {
    return new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
  }
  if (command.failure) {
    return new ThemeIcon("error", new ThemeColor("list.errorForeground"));
  }
  if (statusLabel(command)) {
    return new ThemeIcon("eye-closed", new ThemeColor("disabledForeground"));
  }
  return new ThemeIcon(KIND_ICONS[command.kind] ?? "note");
}
