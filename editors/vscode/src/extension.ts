/** The extension's entry point, which registers its commands and views. */

import { commands, type ExtensionContext, type Uri, window, workspace } from "vscode";
import { showChatHint } from "./chatHint";
import { PREVIEW_FILE, SHOW_CONTEXT } from "./client";
import { Contexts } from "./context";
import { newCommandOrSkill } from "./creation";
import { Current } from "./current";
import { CHAT_LANGUAGE } from "./documents";
import { Expander } from "./expansion";
import { selectFolder, selectHost } from "./host";
import { describeError, log, warn } from "./messages";
import { Previews } from "./preview";
import { detectPromptFiles } from "./promptFiles";
import { Sender, type SendKey } from "./send";
import { Server } from "./server";
import { showStatus } from "./status";
import { CommandTree } from "./tree";

let server: Server;

export function activate(context: ExtensionContext): void {
  server = new Server(context);
  const current = new Current(server, context.extension.id);
  const expander = new Expander(server);
  const sender = new Sender(server, current, expander);
  const previews = new Previews(server, current);
  const contexts = new Contexts(server, current);
  context.subscriptions.push(
    log,
    current,
    sender,
    previews,
    contexts,
    new CommandTree(server, current),
    showStatus(server, current),
    showChatHint(server, current, expander),
    detectPromptFiles(server),
    command("slashLsp.newChatBuffer", newChatBuffer),
    command("slashLsp.expandInPlace", async () => expander.expandInPlace(await current.message())),
    command("slashLsp.expandChatInput", async () =>
      expander.expandInPlace(await current.chatMessage()),
    ),
    command("slashLsp.sendChatInput", (key?: SendKey) => sender.send(key ?? {})),
    command("slashLsp.copyExpansion", () => previews.copy(expander)),
    // The button in an editor's title passes that editor's URI, and leaves the focus where it is.
    command("slashLsp.previewExpansion", async (uri?: Uri) =>
      previews.show(uri ? current.editorMessage() : await current.message()),
    ),
    command(PREVIEW_FILE, async (uri: Uri) =>
      previews.show({ document: await workspace.openTextDocument(uri) }),
    ),
    command(SHOW_CONTEXT, (uri?: Uri) => contexts.show(uri)),
    command("slashLsp.selectHost", () => selectHost(server, current)),
    command("slashLsp.selectFolder", () => selectFolder(current)),
    command("slashLsp.refresh", () => server.refresh()),
    command("slashLsp.restartServer", () => server.restart()),
    command("slashLsp.reinstallServer", () => server.reinstall()),
    command("slashLsp.new", () => newCommandOrSkill(server, current)),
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

function updateAttachedContext(): void {
  const document = window.activeTextEditor?.document;
  const isAttached = !!document && server.isAttached(document);
  void commands.executeCommand("setContext", "slashLsp.isAttached", isAttached);
}

async function newChatBuffer(): Promise<void> {
  await window.showTextDocument(await workspace.openTextDocument({ language: CHAT_LANGUAGE }));
}
