/** Enter in Chat: expands a command, then has Chat send it. */

import { commands, Disposable, type TextDocument, window, workspace } from "vscode";
import type { Current } from "./current";
import { chatInputs, isChatInput } from "./documents";
import type { Expander } from "./expansion";
import type { Cursor } from "./focus";
import { asPlainText, confirm, describeError } from "./messages";
import { describeUnrun, type Expansion, whyNotExpanded } from "./protocol";
import type { Server } from "./server";

const COMMAND = /^\s*\/\S/;
const UNDECIDED = /^\s*\/?$/;

export class Sender implements Disposable {
  private hasServed = false;
  private readonly context = new Map<string, boolean>();
  private readonly subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly current: Current,
    private readonly expander: Expander,
  ) {
    const onDocument = (document: TextDocument) => isChatInput(document) && this.updateContext();
    this.subscriptions = Disposable.from(
      server.onDidChange(() => this.updateContext()),
      workspace.onDidOpenTextDocument(onDocument),
      workspace.onDidCloseTextDocument(onDocument),
      workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
    );
    this.updateContext();
  }

  /** `isReplying` says that Chat is busy with a reply, when Enter steers or queues instead. */
  async send(isReplying: boolean): Promise<void> {
    const cursor = await this.current.chatMessage();
    const { document } = cursor;
    await this.expander.once(document, async () => {
      if (startsWithCommand(document) && !this.expander.isExpanded(cursor)) {
        // The user may have moved to another chat while the server was answering.
        const isReady = await this.prepare(cursor);
        if (!isReady || (await this.current.chatMessage()).document !== document) {
          return;
        }
      }
      await commands.executeCommand(sendCommand(isReplying));
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** If no server has run and none is starting, nobody expects Chat to know its commands. */
  private get isExpected(): boolean {
    return this.hasServed || this.server.status.state !== "stopped";
  }

  /** Expands the message if it is a command of ours. Returns whether to send it. */
  private async prepare(cursor: Cursor): Promise<boolean> {
    let expansion: Expansion | undefined;
    try {
      expansion = await this.expander.expand(cursor);
    } catch (error) {
      return !this.isExpected || askToSendAsTyped(describeError(error));
    }
    if (!expansion) {
      return false;
    }
    if (expansion.outcome !== "expanded") {
      const isOurs = expansion.outcome !== "passthrough" && expansion.command !== null;
      return !isOurs || askToSendAsTyped(whyNotExpanded(expansion));
    }
    if (expansion.unrun?.length) {
      const detail = describeUnrun(expansion.unrun, "\n");
      if (!(await ask("Send without running the shell commands?", detail, "Send Anyway"))) {
        return false;
      }
    }
    await this.expander.replace(cursor.document, expansion);
    confirm(`Expanded ${asPlainText(expansion.command?.typed ?? "")}`, expansion.warnings);
    return true;
  }

  private updateContext(): void {
    this.hasServed ||= this.server.isRunning;
    const hasCommand = chatInputs().some(startsWithCommand);
    // A context key follows the text with a delay, which a paste and Enter can beat. So Enter is
    // also taken while the input seems empty, and `send` decides from the real text.
    const input = this.current.likelyChatInput;
    const isUndecided = !!input && UNDECIDED.test(input.getText());
    this.setContext("slashLsp.hasChat", chatInputs().length > 0);
    this.setContext("slashLsp.takesEnter", this.isExpected && (hasCommand || isUndecided));
  }

  private setContext(key: string, value: boolean): void {
    if (this.context.get(key) !== value) {
      this.context.set(key, value);
      void commands.executeCommand("setContext", key, value);
    }
  }
}

export function startsWithCommand(document: TextDocument): boolean {
  return COMMAND.test(document.getText());
}

/** Returns the command that Chat itself binds to Enter. */
function sendCommand(isReplying: boolean): string {
  if (!isReplying) {
    return "workbench.action.chat.submit";
  }
  return workspace.getConfiguration("chat").get("requestQueuing.defaultAction") === "steer"
    ? "workbench.action.chat.steerWithMessage"
    : "workbench.action.chat.queueMessage";
}

function askToSendAsTyped(reason: string): Promise<boolean> {
  return ask("The command was not expanded.", reason, "Send as Typed");
}

async function ask(message: string, detail: string, button: string): Promise<boolean> {
  const options = { modal: true, detail: asPlainText(detail) };
  return (await window.showWarningMessage(message, options, button)) === button;
}
