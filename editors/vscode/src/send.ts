/** Every way of sending in Chat: expands a command, then has Chat send it. */

import {
  chat,
  type ChatRequest,
  type ChatResponseStream,
  commands,
  Disposable,
  Position,
  type TextDocument,
  window,
  workspace,
} from "vscode";
import { attach, type ChatFile, chooseFiles, filesOf } from "./chatFiles";
import { draftOf, mayCallCommand, submit, submitInput } from "./chatInput";
import { asChatText } from "./chatText";
import type { Current } from "./current";
import { chatInputs, isChatInput } from "./documents";
import { EMPTY, type Expander } from "./expansion";
import { asPlainText, confirm, describeError, inform } from "./messages";
import { describeUnrun, type Expansion, whyNotExpanded } from "./protocol";
import type { Server } from "./server";

/** A first word that is no path. Without the server, nothing else is worth a question. */
const NAME = /^\s*\/[\w:-]+(?!\S)/;
const UNDECIDED = /^\s*\/?$/;

export interface SendKey {
  /** Chat is busy with a reply, so the message steers it or is queued. */
  isReplying?: boolean;
  /** Alt+Enter, which does whichever of those Enter does not. */
  isAlternate?: boolean;
}

interface Message {
  text: string;
  files: ChatFile[];
}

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
      chat.createChatParticipant("slashLsp.slash", (request, _, reply) =>
        this.resend(request, reply),
      ),
      server.onDidChange(() => this.updateContext()),
      workspace.onDidOpenTextDocument(onDocument),
      workspace.onDidCloseTextDocument(onDocument),
      workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
    );
    this.updateContext();
  }

  /** Sends what the input held at the key press. What is typed after it stays in the input. */
  async send(key: SendKey): Promise<void> {
    const drafts = new Map(chatInputs().map((input) => [input, draftOf(input)]));
    const cursor = await this.current.chatMessage();
    const { document } = cursor;
    const draft = drafts.get(document) ?? "";
    await this.expander.once(document, async () => {
      const isCall = mayCallCommand(draft) && !this.expander.isExpanded(cursor);
      const message = isCall ? await this.prepare(document, draft) : { text: draft, files: [] };
      // The user may have moved to another chat while the server was answering.
      if (!message || (await this.current.chatMessage()).document !== document) {
        return;
      }
      await attach(message.files);
      await (message.text === document.getText()
        ? submitInput(queueFor(key))
        : submit(document, draft, message.text, queueFor(key)));
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** If no server has run and none is starting, nobody expects Chat to know its commands. */
  private get isExpected(): boolean {
    return this.hasServed || this.server.status.state !== "stopped";
  }

  /** Answers a message to `@slash` by queueing its expansion for the chat's own agent. */
  private async resend(request: ChatRequest, reply: ChatResponseStream): Promise<void> {
    const { document } = await this.current.chatMessage();
    const { files, hasOthers } = filesOf(request);
    const message = request.prompt.trim() && (await this.prepare(document, request.prompt));
    const lost = "Only files can be passed on. Enter sends every kind of attachment.";
    if (!message || (hasOthers && !(await ask("Leave out attachments?", lost, "Send Anyway")))) {
      return reply.markdown("Nothing was sent to the model.");
    }
    await attach([...files, ...message.files]);
    await submit(document, "", message.text, "queued");
    reply.markdown(message.text === request.prompt ? "Sent as typed:" : "Expanded and sent:");
  }

  /** Returns what to send for a draft, or undefined if it is held back. */
  private async prepare(document: TextDocument, draft: string): Promise<Message | undefined> {
    const asTyped = async (reason?: string | null | false) =>
      !reason || (await ask("The command was not expanded.", reason, "Send as Typed"))
        ? { text: draft, files: [] }
        : undefined;
    let expansion: Expansion | undefined;
    try {
      expansion = await this.expander.expand({ document, position: new Position(0, 0) }, { draft });
    } catch (error) {
      return asTyped(this.isExpected && NAME.test(draft) && describeError(error));
    }
    if (!expansion) {
      return undefined;
    }
    if (expansion.outcome !== "expanded") {
      const isOurs = expansion.outcome !== "passthrough" && expansion.command !== null;
      return asTyped(isOurs ? whyNotExpanded(expansion) : expansion.misspelling);
    }
    if (!expansion.text?.trim()) {
      return void inform(EMPTY);
    }
    if (expansion.unrun?.length) {
      const detail = describeUnrun(expansion.unrun, "\n");
      if (!(await ask("Send without running the shell commands?", detail, "Send Anyway"))) {
        return undefined;
      }
    }
    const files = await chooseFiles(expansion);
    if (files) {
      confirm(`Expanded ${asPlainText(expansion.command?.typed ?? "")}`, expansion.warnings);
    }
    return files && { text: asChatText(expansion.text), files };
  }

  private updateContext(): void {
    this.hasServed ||= this.server.isRunning;
    const hasCommand = chatInputs().map(draftOf).some(mayCallCommand);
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

function queueFor({ isReplying, isAlternate = false }: SendKey): "steering" | "queued" | undefined {
  if (!isReplying) {
    return undefined;
  }
  const steers = workspace.getConfiguration("chat").get("requestQueuing.defaultAction") === "steer";
  return steers === isAlternate ? "queued" : "steering";
}

async function ask(message: string, detail: string, button: string): Promise<boolean> {
  const options = { modal: true, detail: asPlainText(detail) };
  return (await window.showWarningMessage(message, options, button)) === button;
}
