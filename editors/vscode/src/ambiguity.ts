/** Commands that several agents in use have, with different text. */

import { type QuickPickItem, window } from "vscode";
import type { Host } from "./description";
import { asPlainText } from "./messages";
import { expandedText, type ExpandRequest, type Expansion, whyNotExpanded } from "./protocol";
import type { Server } from "./server";

const DETAIL_CHARACTERS = 200;

type Reading = Host & { expansion: Expansion };

/** Returns what each host of an ambiguous result makes of the request. It runs no script. */
export function readingsOf(
  server: Server,
  request: ExpandRequest,
  { hosts = [] }: Expansion,
): Promise<Reading[]> {
  const read = (host: string) => server.expand({ ...request, host, preview: true });
  return Promise.all(hosts.map(async (host) => ({ ...host, expansion: await read(host.name) })));
}

/** Whose command the user means by each name. An answer lasts as long as the window. */
export class HostChoices {
  private readonly chosen = new Map<string, string>();

  /** Returns the host's name, or undefined if the user does not answer. */
  async choose(readings: Reading[]): Promise<string | undefined> {
    const typed = readings.find(({ expansion }) => expansion.command)?.expansion.command?.typed;
    const known = readings.find(({ name }) => typed && name === this.chosen.get(typed));
    const host = known?.name ?? (await ask(typed ?? "command", readings));
    if (typed && host) {
      this.chosen.set(typed, host);
    }
    return host;
  }
}

function ask(typed: string, readings: Reading[]): Promise<string | undefined> {
  const picker = window.createQuickPick<QuickPickItem & { name: string }>();
  picker.placeholder = `Whose ${typed} do you mean? This window remembers your answer.`;
  picker.items = readings.map(({ name, agent, expansion }) => {
    const text = expandedText(expansion) ?? whyNotExpanded(expansion);
    const detail = asPlainText(text.slice(0, DETAIL_CHARACTERS).replace(/\s+/g, " "));
    return { name, label: agent, detail };
  });
  // With a row active, a second press of Enter in Chat would send a guess.
  picker.activeItems = [];
  return new Promise<string | undefined>((resolve) => {
    picker.onDidChangeSelection(([item]) => item && resolve(item.name));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
