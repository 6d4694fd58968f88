/** Offers to switch a folder to the agent that it appears to use. */

import { setTimeout as sleep } from "node:timers/promises";
import {
  type Disposable,
  StatusBarAlignment,
  type StatusBarItem,
  type TextDocument,
  ThemeColor,
  type Uri,
  window,
  workspace,
  type WorkspaceFolder,
} from "vscode";
import type { Current } from "./current";
import { setHost } from "./host";
import { asPlainText, describeError, log, warn } from "./messages";
import type { Offer } from "./protocol";
import type { Server } from "./server";

export const ANSWER_OFFER = "slashLsp.answerOffer";

const POLL_MILLISECONDS = 50;
const POLLS = 100;

interface Question extends Offer {
  /** Absent in a window with no folder. */
  folder: WorkspaceFolder | undefined;
  defaultHost: string;
}

export class Offers implements Disposable {
  /** A notification times out, so each open offer also has a status bar item. */
  private readonly items = new Map<string, StatusBarItem>();
  private readonly notified = new Set<string>();
  private updating = Promise.resolve();
  private readonly listener: Disposable;

  constructor(
    private readonly server: Server,
    private readonly current: Current,
  ) {
    this.listener = server.onDidChange(() => this.update());
  }

  /** Asks any open offer before a document is expanded. Returns false if it goes unanswered. */
  async settleFor(document: TextDocument): Promise<boolean> {
    await this.current.tellServer();
    const folder = this.current.folderOf(document);
    return !folder && workspace.workspaceFolders ? true : this.settle(folder?.uri);
  }

  /** Asks a folder's open offer in a dialog. Returns false if it goes unanswered. */
  async settle(uri: Uri | undefined): Promise<boolean> {
    const question = await this.question(uri && workspace.getWorkspaceFolder(uri));
    return !question || this.ask(question, true);
  }

  dispose(): void {
    this.listener.dispose();
    this.items.forEach((item) => item.dispose());
  }

  private async question(folder: WorkspaceFolder | undefined): Promise<Question | undefined> {
    const { host, offer } = await this.server.list({ uri: folder?.uri.toString(), hostOnly: true });
    return offer ? { ...offer, folder, defaultHost: host } : undefined;
  }

  private update(): void {
    this.updating = this.updating
      .then(() => this.showOpenOffers())
      .catch((error) => log.error(describeError(error)));
  }

  private async showOpenOffers(): Promise<void> {
    const folders = this.server.isRunning ? (workspace.workspaceFolders ?? [undefined]) : [];
    const questions = await Promise.all(folders.map((folder) => this.question(folder)));
    const answered = new Set(this.items.keys());
    for (const question of questions.filter((question) => question !== undefined)) {
      const key = `${question.folder?.uri} ${question.host}`;
      if (!answered.delete(key)) {
        this.items.set(key, showItem(key, question));
      }
      if (!this.notified.has(key)) {
        this.notified.add(key);
        this.ask(question, false).catch((error) => warn(describeError(error)));
      }
    }
    for (const key of answered) {
      this.items.get(key)?.dispose();
      this.items.delete(key);
    }
  }

  private async ask(question: Question, modal: boolean): Promise<boolean> {
    const { folder, message } = question;
    const choice = await window.showInformationMessage(
      asPlainText(modal ? title(question) : `${title(question)} ${message}`),
      modal ? { modal, detail: asPlainText(message) } : {},
      { title: `Use ${question.agent}`, host: question.host },
      { title: `Keep ${question.defaultHost}`, host: question.defaultHost },
    );
    if (!choice) {
      return false;
    }
    await setHost(folder, choice.host);
    // The server fetches new settings in its own time, and would expand by the old host till then.
    for (let poll = 0; await this.question(folder); poll++) {
      if (poll === POLLS) {
        throw new Error('The server has not applied slash.host. Try "Slash: Restart Server".');
      }
      await sleep(POLL_MILLISECONDS);
    }
    this.update();
    return true;
  }
}

function title({ agent, folder }: Question): string {
  return folder ? `Use ${agent} for ${folder.name}?` : `Use ${agent}?`;
}

function showItem(key: string, question: Question): StatusBarItem {
  const item = window.createStatusBarItem(`slashLsp.offer ${key}`, StatusBarAlignment.Right);
  item.name = "Slash Commands Host Offer";
  item.text = `$(question) ${asPlainText(title(question))}`;
  item.tooltip = question.message;
  item.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
  item.command = { title: "Answer", command: ANSWER_OFFER, arguments: [question.folder?.uri] };
  item.show();
  return item;
}
