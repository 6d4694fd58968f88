/** The listing of skills that the model gets: a read-only document that follows the files. */

import {
  Disposable,
  EventEmitter,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { Current } from "./current";
import { debounce } from "./debounce";
import { describeError } from "./messages";
import type { Server } from "./server";

const SCHEME = "slash-context";
const DEBOUNCE_MILLISECONDS = 300;

export class Contexts implements TextDocumentContentProvider, Disposable {
  private readonly changed = new EventEmitter<Uri>();
  private readonly subscriptions: Disposable;

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly current: Current,
  ) {
    const update = debounce(DEBOUNCE_MILLISECONDS, () =>
      window.visibleTextEditors
        .filter(({ document }) => document.uri.scheme === SCHEME)
        .forEach(({ document }) => this.changed.fire(document.uri)),
    );
    this.subscriptions = Disposable.from(
      workspace.registerTextDocumentContentProvider(SCHEME, this),
      current.onDidChange(update),
      workspace.onDidChangeTextDocument(({ document }) => server.isAttached(document) && update()),
      server.onDidChangeFiles(update),
      window.onDidChangeVisibleTextEditors(update),
    );
  }

  /** Opens the listing that holds a file: by default the active one, or else the folder's. */
  async show(given?: Uri): Promise<void> {
    const active = window.activeTextEditor?.document;
    const attached = active && this.server.isAttached(active) ? active.uri : undefined;
    const query = (given ?? attached ?? this.current.folder?.uri)?.toString();
    const uri = Uri.from({ scheme: SCHEME, path: "Context.txt", query });
    await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  }

  provideTextDocumentContent({ query }: Uri): Promise<string> {
    return this.server
      .execute<{ report: string }>("slash.context", { uri: query || undefined })
      .then(({ report }) => report, describeError);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
