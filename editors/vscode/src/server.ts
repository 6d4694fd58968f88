/** The server's lifecycle and requests. */

import {
  commands,
  EventEmitter,
  type ExtensionContext,
  languages,
  type TextDocument,
  window,
} from "vscode";
import { ExecuteCommandRequest, type LanguageClient, State } from "vscode-languageclient/node";
import { announceSettings, createClient } from "./client";
import { debounce } from "./debounce";
import { describeServer, FALLBACK, type Host } from "./description";
import { documentSelector } from "./documents";
import { findServer } from "./executable";
import { asPlainText, describeError, log } from "./messages";
import type { ExpandRequest, Expansion, Listing, ListRequest } from "./protocol";
import { chatPatterns, serverPath } from "./settings";

const DEBOUNCE_MILLISECONDS = 150;

export type Status =
  | { state: "starting" }
  | { state: "running" }
  /** The reason is a full sentence in plain text. */
  | { state: "stopped"; reason: string };

export class Server {
  status: Status = { state: "starting" };
  description = FALLBACK;
  private client: LanguageClient | undefined;
  private selector = documentSelector(FALLBACK);
  private launchedWith = "";
  /** The queue of starts and stops. A client cannot be stopped while it starts. */
  private transition = Promise.resolve();
  private readonly changed = new EventEmitter<void>();
  private readonly announceChange = debounce(DEBOUNCE_MILLISECONDS, () => this.changed.fire());

  /** Fires when `status` or the server's commands change. */
  readonly onDidChange = this.changed.event;

  constructor(context: ExtensionContext) {
    context.subscriptions.push(this.changed);
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  isAttached(document: TextDocument): boolean {
    return languages.match(this.selector, document) > 0;
  }

  restart(): Promise<void> {
    this.launchedWith = launchSettings();
    return this.enqueue(async () => {
      await this.stopClient();
      await this.startClient();
    });
  }

  /** Restarts if the server path or selector changed, since a running client cannot apply them. */
  async restartIfOutdated(): Promise<void> {
    if (this.launchedWith !== launchSettings()) {
      await this.restart();
    }
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.stopClient());
  }

  async resendSettings(): Promise<void> {
    await this.transition;
    if (this.client?.isRunning()) {
      await announceSettings(this.client);
    }
  }

  /** Returns the server's hosts, once any start in progress has finished. */
  async hosts(): Promise<Host[]> {
    await this.transition;
    return this.description.hosts;
  }

  expand(request: ExpandRequest): Promise<Expansion> {
    return this.execute("slash.expand", request);
  }

  list(request: ListRequest): Promise<Listing> {
    return this.execute("slash.list", request);
  }

  async refresh(): Promise<void> {
    await this.execute("slash.refresh", {});
    this.announceChange();
  }

  async execute<Result>(command: string, argument: object): Promise<Result> {
    await this.transition;
    if (!this.client?.isRunning()) {
      throw new Error('The slash-lsp server is not running. Try "Slash: Restart Server".');
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  private setStatus(status: Status): void {
    this.status = status;
    void commands.executeCommand("setContext", "slashLsp.isRunning", status.state === "running");
    this.announceChange();
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    // The client has already told the user if it could not start.
    this.transition = this.transition.then(step).catch((error) => log.error(describeError(error)));
    return this.transition;
  }

  private async startClient(): Promise<void> {
    const program = findServer(serverPath());
    if (!program) {
      this.setStatus({ state: "stopped", reason: "The slash-lsp server was not found." });
      void reportMissing(serverPath());
      return;
    }
    this.setStatus({ state: "starting" });
    log.info(`Starting ${program}`);
    this.description = await describeServer(program);
    this.selector = documentSelector(this.description);
    this.client = createClient(program, this.selector);
    this.client.onNotification("slash/listChanged", this.announceChange);
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running || newState === State.Starting) {
        this.setStatus({ state: newState === State.Running ? "running" : "starting" });
      } else {
        this.setStatus({ state: "stopped", reason: "The slash-lsp server stopped." });
      }
    });
    await this.client.start();
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs or never started must not keep the next one from starting.
    await client?.dispose().catch((error) => log.warn(describeError(error)));
  }
}

function launchSettings(): string {
  return JSON.stringify([serverPath(), chatPatterns()]);
}

async function reportMissing(configured: string): Promise<void> {
  const problem = configured
    ? `slash.serverPath is not the absolute path of a program: ${configured}.`
    : "The slash-lsp server was not found.";
  const message = `${problem} Install it with: pipx install <path to a clone of slash-lsp>`;
  const choice = await window.showErrorMessage(asPlainText(message), "Try Again", "Set Path");
  if (choice === "Try Again") {
    await commands.executeCommand("slashLsp.restartServer");
  } else if (choice === "Set Path") {
    await commands.executeCommand("workbench.action.openSettings", "slash.serverPath");
  }
}
