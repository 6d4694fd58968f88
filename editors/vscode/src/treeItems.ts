/** The rows of the Slash Commands view. Every string here is shown as plain text. */

import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, Uri } from "vscode";
import type { CommandNode, SourceNode } from "./grouping";
import type { SlashCommand } from "./protocol";

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const KIND_ICONS: Record<string, string> = {
  builtin: "terminal",
  extension: "extensions",
  custom: "file-code",
  skill: "lightbulb",
};

export function sourceItem({ source, members, isBuiltIn }: SourceNode): TreeItem {
  const item = new TreeItem(source, isBuiltIn ? Collapsed : Expanded);
  const hidden = members.reduce((count, member) => count + member.hidden.length, 0);
  item.description = hidden ? `${members.length}, hiding ${hidden}` : `${members.length}`;
  // Without an icon here, VS Code indents the members of some groups less than those of others.
  item.iconPath = new ThemeIcon(isBuiltIn ? "package" : "library");
  return item;
}

export function commandItem({ command, hidden, parent }: CommandNode): TreeItem {
  const item = new TreeItem(command.typed, hidden.length > 0 ? Expanded : None);
  const status = statusLabel(command);
  const summary = status ? [status, parent ? command.source : command.reason] : [];
  item.description = summary.filter(Boolean).join(" · ") || command.description;
  item.iconPath = iconOf(command);
  item.tooltip = [
    `${command.typed} ${command.argumentHint ?? ""}`,
    command.description,
    command.reason ?? status,
    command.path,
  ]
    .filter(Boolean)
    .join("\n");
  if (command.path) {
    item.command = { command: "vscode.open", title: "Open", arguments: [Uri.file(command.path)] };
  }
  return item;
}

function statusLabel(command: SlashCommand): string | null {
  if (command.status !== "active") {
    return command.status === "shadowed" ? "shadowed" : "not loaded";
  }
  return command.interceptedBy && "intercepted";
}

function iconOf(command: SlashCommand): ThemeIcon {
  if (command.status === "not-loaded") {
    return new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
  }
  if (statusLabel(command)) {
    return new ThemeIcon("eye-closed", new ThemeColor("disabledForeground"));
  }
  return new ThemeIcon(KIND_ICONS[command.kind] ?? "note");
}
