/** The extension's entry point, which registers its commands and views. */

import { commands, type ExtensionContext, Position, type Uri, window, workspace } from "vscode";
import { ChatInputs } from "./chatInput";
import { PREVIEW_FILE } from "./client";
import { CHAT_LANGUAGE } from "./documents";
import { copyExpansion, type Cursor, expandInPlace } from "./expansion";
import { selectHost, showHost } from "./host";
import { describeError, log, warn } from "./messages";
import { Previews } from "./preview";
import { detectPromptFiles } from "./promptFiles";
import { Server } from "./server";
import { CommandTree } from "./tree";

let server: Server;

export function activate(context: ExtensionContext): void {
  server = new Server(context);
  const chatInputs = new ChatInputs();
  const previews = new Previews(server);
  context.subscriptions.push(
    log,
    chatInputs,
    previews,
    new CommandTree(server),
    showHost(server),
    detectPromptFiles(server),
    command("slashLsp.newChatBuffer", newChatBuffer),
    command("slashLsp.expandInPlace", () => expandInPlace(server, activeCursor())),
    command("slashLsp.expandChatInput", () =>
      expandInPlace(server, { document: chatInputs.current(), position: new Position(0, 0) }),
    ),
    command("slashLsp.copyExpansion", () => copyExpansion(server, activeCursor())),
    command("slashLsp.previewExpansion", () => previews.show(activeCursor())),
    command(PREVIEW_FILE, async (uri: Uri) =>
      previews.show({ document: await workspace.openTextDocument(uri) }),
    ),
    command("slashLsp.selectHost", () => selectHost(server)),
    command("slashLsp.refresh", () => server.refresh()),
    command("slashLsp.restartServer", () => server.restart()),
    command("slashLsp.showLog", () => log.show()),
    workspace.onDidChangeConfiguration(() => server.restartIfOutdated()),
    workspace.onDidGrantWorkspaceTrust(() => server.resendSettings()),
    window.onDidChangeActiveTextEditor(updateAttachedContext),
    // A change of language opens the document again.
    workspace.onDidOpenTextDocument(updateAttachedContext),
  );
  server.onDidChange(updateAttachedContext);
  void server.restart().then(updateAttachedContext);
}

export function deactivate(): Promise<void> {
  return server.stop();
}

/** Registers a command that shows errors as plain text. VS Code would render links in them. */
function command<Arguments extends unknown[]>(id: string, run: (...args: Arguments) => unknown) {
  return commands.registerCommand(id, async (...args: Arguments) => {
    try {
      await run(...args);
    } catch (error) {
      warn(describeError(error));
    }
  });
}

function activeCursor(): Cursor {
  const editor = window.activeTextEditor;
  if (!editor || !server.isAttached(editor.document)) {
    throw new Error("Put the cursor in a chat buffer, a command file or a Markdown file.");
  }
  return { document: editor.document, position: editor.selection.active };
}

function updateAttachedContext(): void {
  const document = window.activeTextEditor?.document;
  const isAttached = !!document && server.isAttached(document);
  void commands.executeCommand("setContext", "slashLsp.isAttached", isAttached);
}

async function newChatBuffer(): Promise<void> {
  await window.showTextDocument(await workspace.openTextDocument({ language: CHAT_LANGUAGE }));
}
