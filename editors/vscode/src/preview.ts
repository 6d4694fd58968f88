/** The expansion preview: a read-only document that follows a buffer's text and cursor. */

import { posix } from "node:path";
import {
  Diagnostic,
  DiagnosticSeverity,
  Disposable,
  env,
  EventEmitter,
  languages,
  type Position,
  Range,
  type TextDocument,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { readingsOf } from "./ambiguity";
import type { Current } from "./current";
import { debounce } from "./debounce";
import { isChatInput } from "./documents";
import { type Expander, requestAt } from "./expansion";
import { confirm, describeError } from "./messages";
import { expandedText, type Expansion, isAmbiguous, UNCHANGED, whyNotExpanded } from "./protocol";
import type { Server } from "./server";

const SCHEME = "slash-preview";
const DEBOUNCE_MILLISECONDS = 100;

interface Subject {
  document: TextDocument;
  /** The cursor position. If absent, the document is expanded as a command file. */
  position?: Position;
}

/** An expansion in a preview. It names its agent if the preview shows several. */
interface Part {
  agent?: string;
  expansion: Expansion;
  /** Whether it is that of a command file, with sample arguments. */
  isSample?: boolean;
}

/** Provides previews as source text, not rendered Markdown, since that is what the model gets. */
export class Previews implements TextDocumentContentProvider, Disposable {
  private readonly subjects = new Map<string, Subject>();
  private readonly changed = new EventEmitter<Uri>();
  private readonly warnings = languages.createDiagnosticCollection(SCHEME);
  private readonly subscriptions: Disposable;

  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly current: Current,
  ) {
    const update = debounce(DEBOUNCE_MILLISECONDS, () =>
      workspace.textDocuments.filter(isPreview).forEach(({ uri }) => this.changed.fire(uri)),
    );
    this.subscriptions = Disposable.from(
      this.warnings,
      workspace.registerTextDocumentContentProvider(SCHEME, this),
      current.onDidChange(update),
      // Any buffer may hold the command that a preview shows.
      workspace.onDidChangeTextDocument(({ document }) => server.isAttached(document) && update()),
      server.onDidChangeFiles(update),
      // Another program may have changed a file that the command includes, which nothing reports.
      window.onDidChangeWindowState(update),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        const subject = this.subjects.get(textEditor.document.uri.toString());
        if (subject?.position) {
          subject.position = textEditor.selection.active;
          update();
        }
      }),
      window.onDidChangeVisibleTextEditors(() => {
        this.warnings.clear();
        update();
      }),
    );
  }

  async show(subject: Subject): Promise<void> {
    const source = subject.document.uri;
    const name = isChatInput(subject.document) ? "Chat" : posix.basename(source.path);
    const path = `Expansion of ${name}`;
    const uri = Uri.from({ scheme: SCHEME, path, query: source.toString() });
    this.subjects.set(uri.query, subject);
    this.changed.fire(uri);
    const preview = await workspace.openTextDocument(uri);
    await languages.setTextDocumentLanguage(preview, "markdown");
    await window.showTextDocument(preview, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  }

  /** Copies the current message's expansion, or with the cursor in a preview, that preview's. */
  async copy(expander: Expander): Promise<void> {
    const active = window.activeTextEditor?.document;
    const subject = active && isPreview(active) ? this.subjects.get(active.uri.query) : undefined;
    if (!subject || subject.document.isClosed) {
      return expander.copy(await this.current.message());
    }
    // A preview stays the active editor while Chat has focus.
    const chat = await this.current.message().catch(() => undefined);
    if (chat) {
      return expander.copy(chat);
    }
    const { document, position } = subject;
    const sample = (await this.expand(subject)).find(({ isSample }) => isSample)?.expansion;
    if (sample) {
      const text = expandedText(sample);
      if (text === null) {
        throw new Error(whyNotExpanded(sample));
      }
      await env.clipboard.writeText(text);
      confirm("Copied the expansion", sample.warnings);
    } else if (position) {
      await expander.copy({ document, position });
    }
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const subject = this.subjects.get(uri.query);
    this.warnings.delete(uri);
    if (!subject || subject.document.isClosed) {
      return note("The previewed document was closed.");
    }
    try {
      const parts = await this.expand(subject);
      if (window.visibleTextEditors.some(({ document }) => document.uri.query === uri.query)) {
        this.warnings.set(uri, parts.flatMap(warningsOf).map(toDiagnostic));
      }
      return parts.map(textOf).join("\n\n");
    } catch (error) {
      return note(describeError(error));
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async expand({ document, position }: Subject): Promise<Part[]> {
    if (position) {
      const request = { ...requestAt({ document, position }), preview: true };
      const expansion = await this.server.expand(request);
      if (isAmbiguous(expansion)) {
        return readingsOf(this.server, request, expansion);
      }
      if (expansion.error?.code !== "no-invocation") {
        return [{ expansion }];
      }
    }
    const asFile = { uri: document.uri.toString(), file: true, preview: true };
    return [{ expansion: await this.server.expand(asFile), isSample: true }];
  }
}

function textOf({ agent, expansion }: Part): string {
  const text = expandedText(expansion) ?? note(whyNotExpanded(expansion));
  return agent ? `${note(agent)}\n${text}` : text;
}

function warningsOf({ agent, expansion }: Part): string[] {
  const notes = expansion.outcome === "passthrough" ? [UNCHANGED] : [];
  return [...notes, ...expansion.warnings].map((text) => (agent ? `${agent}: ${text}` : text));
}

function isPreview(document: TextDocument): boolean {
  return document.uri.scheme === SCHEME;
}

/** Wraps text in an HTML comment, so that it is not mistaken for the expansion. */
function note(text: string): string {
  return `<!-- ${text} -->`;
}

function toDiagnostic(warning: string): Diagnostic {
  return new Diagnostic(new Range(0, 0, 0, 0), warning, DiagnosticSeverity.Information);
}
