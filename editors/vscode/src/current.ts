/** The current message and its folder. Every command and view asks here, and so does the server. */

import {
  commands,
  Disposable,
  EventEmitter,
  Position,
  type TextDocument,
  type Uri,
  window,
  workspace,
  type WorkspaceFolder,
} from "vscode";
import { chatInputs, isChatInput } from "./documents";
import { type Cursor, focusedCursor } from "./focus";
import { describeError, log } from "./messages";
import type { Server, Status } from "./server";

export class Current implements Disposable {
  private lastFolder: WorkspaceFolder | undefined;
  private lastEditedInput: TextDocument | undefined;
  /** An untitled buffer stays in the folder that was current when it opened. */
  private readonly untitledFolders = new WeakMap<TextDocument, WorkspaceFolder | undefined>();
  /** The folders that the server has been told, by document, since its status last changed. */
  private readonly told = new Map<string | undefined, string>();
  private toldStatus: Status | undefined;
  private telling = Promise.resolve();
  private readonly changed = new EventEmitter<void>();
  private readonly subscriptions: Disposable;

  /** Fires when `folder` or `uri` may have changed, or the server's answers about them. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly extensionId: string,
  ) {
    this.subscriptions = Disposable.from(
      this.changed,
      server.onDidChange(() => this.announce()),
      workspace.onDidChangeWorkspaceFolders(() => this.announce()),
      window.onDidChangeActiveTextEditor(() => this.followEditor()),
      workspace.onDidOpenTextDocument((document) => this.adopt(document)),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (isChatInput(document) && contentChanges.length > 0) {
          this.lastEditedInput = document;
        }
      }),
    );
    workspace.textDocuments.forEach((document) => this.adopt(document));
    this.followEditor();
  }

  /** The folder of Chat and of new buffers: that of the last active editor, or the chosen one. */
  get folder(): WorkspaceFolder | undefined {
    return stillOpen(this.lastFolder) ?? workspace.workspaceFolders?.[0];
  }

  /** What the status bar describes: the active document if attached, or the folder. */
  get uri(): Uri | undefined {
    const document = window.activeTextEditor?.document;
    const isElsewhere = document && (this.folderOf(document) ?? this.folder) !== this.folder;
    return document && this.server.isAttached(document) && !isElsewhere
      ? document.uri
      : this.folder?.uri;
  }

  /** The Chat input that is most likely in use, for callers that cannot wait for `chatMessage`. */
  get likelyChatInput(): TextDocument | undefined {
    const inputs = chatInputs();
    return (
      inputs.find((input) => input === this.lastEditedInput) ??
      inputs.find((input) => input.getText()) ??
      inputs[0]
    );
  }

  folderOf(document: TextDocument): WorkspaceFolder | undefined {
    if (isChatInput(document)) {
      return this.folder;
    }
    return document.isUntitled
      ? (stillOpen(this.untitledFolders.get(document)) ?? this.folder)
      : workspace.getWorkspaceFolder(document.uri);
  }

  /** Moves Chat to a folder, along with the active buffer if it is untitled. */
  choose(folder: WorkspaceFolder): void {
    const document = window.activeTextEditor?.document;
    if (document?.isUntitled) {
      this.untitledFolders.set(document, folder);
    }
    this.lastFolder = folder;
    void this.announce();
  }

  /** Returns the message in Chat if Chat has focus, and otherwise the active editor's. */
  async message(): Promise<Cursor> {
    const focused = chatInputs().length > 0 ? await focusedCursor(this.extensionId) : undefined;
    return focused && isChatInput(focused.document) ? focused : this.editorMessage();
  }

  editorMessage(): Cursor {
    const editor = window.activeTextEditor;
    if (!editor || !this.server.isAttached(editor.document)) {
      throw new Error("Put the cursor in Chat, a chat buffer, a command file or a Markdown file.");
    }
    return { document: editor.document, position: editor.selection.active };
  }

  /** Returns the message in the chat that had focus last, which is the one that Chat would send. */
  async chatMessage(): Promise<Cursor> {
    let document = this.likelyChatInput;
    if (chatInputs().length > 1) {
      await commands.executeCommand("workbench.action.chat.focusInput");
      const focused = (await focusedCursor(this.extensionId))?.document;
      document = focused && isChatInput(focused) ? focused : document;
    }
    if (!document) {
      throw new Error(
        "No Chat input is open, or this version of VS Code hides it from extensions. " +
          'Use "Slash: New Chat Buffer" and "Slash: Copy Expansion" instead.',
      );
    }
    return { document, position: new Position(0, 0) };
  }

  /** Resolves once the server knows the folder of each document that is not a file. */
  tellServer(): Promise<void> {
    this.telling = this.telling
      .then(() => this.sendFolders())
      .catch((error) => log.warn(describeError(error)));
    return this.telling;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private followEditor(): void {
    const document = window.activeTextEditor?.document;
    this.lastFolder = (document && this.folderOf(document)) ?? this.lastFolder;
    void this.announce();
  }

  private adopt(document: TextDocument): void {
    if (document.isUntitled) {
      this.untitledFolders.set(document, this.folderOf(document));
      // The name of a closed buffer is used again.
      this.told.delete(document.uri.toString());
      void this.tellServer();
    }
  }

  private async announce(): Promise<void> {
    // A server that is starting would hold up the news that it is starting.
    if (this.server.isRunning) {
      await this.tellServer();
    }
    this.changed.fire();
  }

  private async sendFolders(): Promise<void> {
    if (this.toldStatus !== this.server.status) {
      this.toldStatus = this.server.status;
      this.told.clear();
    }
    if (this.server.status.state === "stopped" || !workspace.workspaceFile) {
      return;
    }
    const untitled = workspace.textDocuments.filter((document) => document.isUntitled);
    for (const document of [undefined, ...untitled]) {
      const uri = document?.uri.toString();
      const folder = (document ? this.folderOf(document) : this.folder)?.uri.toString();
      if (folder && this.told.get(uri) !== folder) {
        await this.server.execute("slash.setFolder", { folder, uri });
        this.told.set(uri, folder);
      }
    }
  }
}

function stillOpen(folder: WorkspaceFolder | undefined): WorkspaceFolder | undefined {
  return workspace.workspaceFolders?.find(({ uri }) => uri.toString() === folder?.uri.toString());
}
