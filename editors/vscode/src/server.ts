/** The server's lifecycle and requests. */

import {
  commands,
  EventEmitter,
  type ExtensionContext,
  languages,
  type TextDocument,
  type Uri,
} from "vscode";
import { ExecuteCommandRequest, type LanguageClient, State } from "vscode-languageclient/node";
import { announceSettings, createClient } from "./client";
import { within } from "./deadline";
import { debounce } from "./debounce";
import { type Description, describeServer } from "./description";
import { documentSelector } from "./documents";
import { findServer } from "./executable";
import * as failures from "./failures";
import { installServer, isIntact } from "./install";
import { findInstallers } from "./installers";
import { describeError, log } from "./messages";
import type { ExpandRequest, Expansion, HostsInUse, Listing, ListRequest } from "./protocol";
import { report, withdrawReport } from "./remedies";
import { chatPatterns, serverPath } from "./settings";
import { Storage } from "./storage";
import { SILENCE_MILLISECONDS, Watchdog } from "./watchdog";

const DEBOUNCE_MILLISECONDS = 150;
const START_MILLISECONDS = 45_000;
const MAX_CRASHES = 5;
const CRASH_WINDOW_MILLISECONDS = 3 * 60 * 1000;

const RESTART = 'Run "Slash: Restart Server".';
const REINSTALL = 'Run "Slash: Reinstall Server".';
const HUNG = "The slash-lsp server is not responding.";
const STARTING = "The slash-lsp server is still starting. Try again in a moment.";

export type Status =
  | { state: "starting" }
  | { state: "running" }
  /** The reason is a full sentence in plain text. */
  | { state: "stopped"; reason: string; needsReinstall?: boolean };

export class Server {
  status: Status = { state: "starting" };
  description: Description = { hosts: [], files: [], promptFiles: [] };
  private client: LanguageClient | undefined;
  private watchdog: Watchdog | undefined;
  private readonly storage: Storage;
  private isInstalling = false;
  /** The times of recent crashes. */
  private crashes: number[] = [];
  private selector = documentSelector(this.description);
  private launchedWith = "";
  /** The queue of starts and stops. A client cannot be stopped while it starts. */
  private transition = Promise.resolve();
  private readonly changed = new EventEmitter<void>();
  private readonly filesChanged = new EventEmitter<void>();
  private readonly announceChange = debounce(DEBOUNCE_MILLISECONDS, () => this.changed.fire());

  /** Fires when `status` or the server's commands change. */
  readonly onDidChange = this.changed.event;
  /** Fires when a file changed on disk and left the listing as it was. */
  readonly onDidChangeFiles = this.filesChanged.event;

  constructor(context: ExtensionContext) {
    this.storage = new Storage(context);
    context.subscriptions.push(this.changed, this.filesChanged);
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Whether the running server lacks a command that this extension needs. */
  get isOutdated(): boolean {
    const offered = this.client?.initializeResult?.capabilities.executeCommandProvider?.commands;
    return offered?.includes("slash.hosts") === false;
  }

  isAttached(document: TextDocument): boolean {
    return languages.match(this.selector, document) > 0;
  }

  restart(): Promise<void> {
    this.launchedWith = launchSettings();
    return this.enqueue(async () => {
      await this.stopClient();
      this.crashes = [];
      await this.startClient({ mayUpgrade: true });
    });
  }

  /** Installs the wheel that the extension carries, and starts the server. */
  async install(title = "Installing the slash-lsp server"): Promise<void> {
    if (this.isInstalling) {
      return;
    }
    this.isInstalling = true;
    if (!this.isRunning) {
      this.setStatus({ state: "starting" });
    }
    // Outside the queue, so that a slow download holds up neither Set Path nor shutdown.
    const failure = await installServer(this.storage, title);
    await this.enqueue(async () => {
      this.isInstalling = false;
      const wasRunning = this.isRunning;
      await this.stopClient();
      this.crashes = [];
      const copy = await this.storage.find();
      const hasPrevious = copy && (wasRunning || !copy.isCurrent);
      if (failure && !hasPrevious && !findServer(serverPath())) {
        return this.giveUp(failure);
      }
      await this.startClient({ mayUpgrade: false });
      if (failure && this.isRunning) {
        void report(failures.notUpgraded(failure), this);
      }
    });
  }

  /** Replaces the extension's copy. A server that the user installed is never changed. */
  async reinstall(): Promise<void> {
    const own = findServer(serverPath()) ?? serverPath();
    if (own) {
      fail(`The server at ${own} is not the extension's copy. Reinstall it as you installed it.`);
    }
    await this.install();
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

  hostsInUse(uri: Uri | undefined): Promise<HostsInUse> {
    return this.execute("slash.hosts", { uri: uri?.toString() });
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

  /** Runs one of the server's commands. If it cannot, the error says why and what to do. */
  async execute<Result>(command: string, argument: object): Promise<Result> {
    await within(SILENCE_MILLISECONDS, this.transition, () => fail(STARTING));
    const { client, watchdog } = this;
    if (!client?.isRunning() || !watchdog) {
      fail(whyNotRunning(this.status));
    }
    const request = client.sendRequest(ExecuteCommandRequest.type, {
      command,
      arguments: [argument],
    });
    try {
      return await watchdog.unlessHung(request, () => fail(`${HUNG} ${RESTART}`));
    } catch (error) {
      if (!client.isRunning()) {
        fail("The slash-lsp server stopped before it answered. Try again.");
      }
      throw error;
    }
  }

  private setStatus(status: Status): void {
    this.status = status;
    void commands.executeCommand("setContext", "slashLsp.isRunning", status.state === "running");
    const needsReinstall = status.state === "stopped" && status.needsReinstall;
    void commands.executeCommand("setContext", "slashLsp.needsReinstall", needsReinstall);
    if (status.state === "running") {
      void withdrawReport();
    }
    this.announceChange();
  }

  private giveUp(failure: failures.Failure): void {
    const needsReinstall = failure.remedies.includes("Reinstall");
    this.setStatus({ state: "stopped", reason: failure.message, needsReinstall });
    void report(failure, this);
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.transition = this.transition.then(step).catch((error) => {
      this.giveUp({ message: describeError(error), remedies: ["Try Again", "Show Log"] });
    });
    return this.transition;
  }

  /** Starts the user's own server, or else the extension's copy, or else offers to install one. */
  private async startClient({ mayUpgrade }: { mayUpgrade: boolean }): Promise<void> {
    this.setStatus({ state: "starting" });
    const configured = serverPath();
    const program = findServer(configured);
    if (program) {
      return this.launch(program, failures.broken(program));
    }
    if (configured) {
      return this.giveUp(failures.wrongPath(configured));
    }
    if (this.isInstalling) {
      return; // The installation ends with a start.
    }
    const copy = await this.storage.find();
    if (!copy) {
      const canInstall = (await findInstallers()).length > 0;
      this.giveUp(canInstall ? failures.NOT_INSTALLED : failures.NO_INSTALLER);
    } else if (copy.isCurrent || !mayUpgrade) {
      if (!(await isIntact(copy))) {
        return this.giveUp(failures.BROKEN_COPY);
      }
      await this.launch(copy.program, failures.BROKEN_COPY);
    } else {
      // The user agreed to the first installation, so an upgrade does not ask again.
      void this.install("Upgrading the slash-lsp server");
    }
  }

  private async launch(program: string, failure: failures.Failure): Promise<void> {
    log.info(`Starting ${program}`);
    try {
      this.description = await describeServer(program);
    } catch (error) {
      log.error(`--describe failed: ${describeError(error)}`);
      return this.giveUp(failure);
    }
    this.selector = documentSelector(this.description);
    // The server refuses an unknown method at once, even while it scans.
    const probe = () => client.sendRequest("$/ping", {});
    const watchdog: Watchdog = new Watchdog(probe, () => {
      if (client === this.client && client.isRunning()) {
        this.setStatus(watchdog.isHung ? { state: "stopped", reason: HUNG } : { state: "running" });
      }
    });
    const client: LanguageClient = createClient(program, this.selector, watchdog);
    this.client = client;
    this.watchdog = watchdog;
    client.onNotification("slash/listChanged", this.announceChange);
    client.onNotification("slash/filesChanged", () => this.filesChanged.fire());
    await within(START_MILLISECONDS, client.start(), () => fail(HUNG)).catch((error) =>
      log.error(describeError(error)),
    );
    if (!client.isRunning()) {
      await this.stopClient();
      return this.giveUp(failure);
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && client === this.client) {
        this.recover();
      }
    });
    this.setStatus({ state: "running" });
  }

  /** Restarts a server that crashed, unless it keeps crashing. */
  private recover(): void {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MILLISECONDS), now];
    void this.enqueue(async () => {
      await this.stopClient();
      if (this.crashes.length >= MAX_CRASHES) {
        const isCopy = !findServer(serverPath());
        return this.giveUp(isCopy ? failures.COPY_KEEPS_CRASHING : failures.KEEPS_CRASHING);
      }
      await this.startClient({ mayUpgrade: false });
    });
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs or never started must not keep the next one from starting.
    await client?.dispose().catch((error) => log.warn(describeError(error)));
  }
}

function whyNotRunning(status: Status): string {
  if (status.state !== "stopped") {
    return STARTING;
  }
  return `${status.reason} ${status.needsReinstall ? REINSTALL : RESTART}`;
}

function launchSettings(): string {
  return JSON.stringify([serverPath(), chatPatterns()]);
}

function fail(message: string): never {
  throw new Error(message);
}
