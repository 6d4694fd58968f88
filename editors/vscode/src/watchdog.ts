/** Notices a server that has stopped answering, and keeps it from holding up Chat. */

import { CompletionList } from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { within } from "./deadline";
import { isChatInput } from "./documents";

export const SILENCE_MILLISECONDS = 8000;
const PROBE_MILLISECONDS = 2000;
/** The limit for one request to a server that answers others. */
const SLOW_MILLISECONDS = 60_000;
const POLL_MILLISECONDS = 1000;
const CHAT_MILLISECONDS = 2000;
const CHAT_WHEN_HUNG_MILLISECONDS = 200;

export class Watchdog {
  /** Whether a request has waited too long, and the server has answered nothing since. */
  isHung = false;
  private pending = 0;
  private readonly timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly probe: () => Promise<unknown>,
    private readonly onDidChange: () => void,
  ) {}

  /** Returns the middleware with every request watched. */
  guard(inner: Middleware): Middleware {
    return {
      ...inner,
      sendRequest: (type, params, token, next) =>
        this.watch(inner.sendRequest?.(type, params, token, next) ?? next(type, params, token)),
      provideCompletionItem: (document, position, context, token, next) => {
        const items = inner.provideCompletionItem
          ? inner.provideCompletionItem(document, position, context, token, next)
          : next(document, position, context, token);
        if (!isChatInput(document)) {
          return items;
        }
        // VS Code shows Chat's own completions only once every provider has answered.
        const patience = this.isHung ? CHAT_WHEN_HUNG_MILLISECONDS : CHAT_MILLISECONDS;
        // An incomplete list is asked for again at the next key.
        return within(patience, items, () => new CompletionList([], true));
      },
    };
  }

  /** Settles as the request does, or as `otherwise` does if the server is hung. */
  async unlessHung<Result>(request: Promise<Result>, otherwise: () => Result): Promise<Result> {
    const deadline = Date.now() + SLOW_MILLISECONDS;
    const settled = request.then(
      () => true,
      () => true,
    );
    while (!(await within(POLL_MILLISECONDS, settled, () => false))) {
      if (this.isHung || Date.now() > deadline) {
        return otherwise();
      }
    }
    return request;
  }

  private async watch<Result>(request: Promise<Result>): Promise<Result> {
    if (++this.pending === 1) {
      this.restartTimers();
    }
    try {
      return await request;
    } finally {
      this.pending -= 1;
      this.restartTimers();
      this.setHung(false);
    }
  }

  private restartTimers(): void {
    this.timers.splice(0).forEach(clearTimeout);
    if (this.pending > 0) {
      this.timers.push(
        // A server that is only slow, as while a script runs, still answers another request.
        setTimeout(() => this.probe().catch(() => undefined), PROBE_MILLISECONDS),
        setTimeout(() => this.setHung(true), SILENCE_MILLISECONDS),
      );
    }
  }

  private setHung(isHung: boolean): void {
    if (this.isHung !== isHung) {
      this.isHung = isHung;
      this.onDidChange();
    }
  }
}
