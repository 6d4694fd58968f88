/** Expands a message in place, or to the clipboard. */

import { env, Range, type TextDocument, workspace, WorkspaceEdit } from "vscode";
import { HostChoices, readingsOf } from "./ambiguity";
import { attach, chooseFiles } from "./chatFiles";
import { draftOf, settled } from "./chatInput";
import { asChatText } from "./chatText";
import { isChatInput } from "./documents";
import type { Cursor } from "./focus";
import { confirm, inform, warn } from "./messages";
import {
  describeUnrun,
  expandedText,
  type ExpandRequest,
  type Expansion,
  isAmbiguous,
  UNCHANGED,
  whyNotExpanded,
} from "./protocol";
import type { Server } from "./server";

export const EMPTY = "The command expands to nothing, so the message was left as it is.";

export function requestAt({ document, position }: Cursor): ExpandRequest {
  const { line, character } = position;
  return { uri: document.uri.toString(), position: { line, character } };
}

export class Expander {
  private readonly busy = new WeakSet<TextDocument>();
  /** Where the last expansion in each document went, and the version that it made. */
  private readonly written = new WeakMap<TextDocument, { version: number; range: Range }>();
  private readonly choices = new HostChoices();

  constructor(private readonly server: Server) {}

  /** Returns the expansion, or undefined if the user does not say whose command is meant. */
  async expand(cursor: Cursor, options: Partial<ExpandRequest> = {}): Promise<Expansion | undefined> {
    // The server gives a version only with a range, which a message with several commands lacks.
    const { version } = cursor.document;
    const request = { ...requestAt(cursor), ...options };
    const expansion = await this.server.expand(request);
    if (!isAmbiguous(expansion)) {
      return { version, ...expansion };
    }
    const host = await this.choices.choose(await readingsOf(this.server, request, expansion));
    // The answer holds only for the text that was asked about.
    return host ? { ...(await this.server.expand({ ...request, host })), version } : undefined;
  }

  /** Whether the cursor is in an expansion that has not been edited since. */
  isExpanded({ document, position }: Cursor): boolean {
    const last = this.written.get(document);
    return last?.version === document.version && last.range.contains(position);
  }

  isBusy(document: TextDocument): boolean {
    return this.busy.has(document);
  }

  /** Runs `work` unless some is under way in the document, as after a repeated key press. */
  async once(document: TextDocument, work: () => Promise<void>): Promise<void> {
    if (!this.busy.has(document)) {
      this.busy.add(document);
      await work().finally(() => this.busy.delete(document));
    }
  }

  expandInPlace(cursor: Cursor): Promise<void> {
    return this.once(cursor.document, async () => {
      if (this.isExpanded(cursor)) {
        return confirm("Already expanded", []);
      }
      const { document } = cursor;
      const draft = isChatInput(document) ? draftOf(document) : undefined;
      const expansion = await this.expand(cursor, { draft, inPlace: draft === undefined });
      if (expansion?.outcome !== "expanded") {
        return expansion && explain(expansion);
      }
      if (!expansion.text?.trim()) {
        return inform(EMPTY);
      }
      const files = await chooseFiles(expansion);
      if (files) {
        await settled(document);
        // Gaining the participant's name is no change to a draft.
        const isSame = draft === draftOf(document);
        await this.replace(document, isSame ? { ...expansion, version: document.version } : expansion);
        await attach(files);
        report("Expanded", expansion);
      }
    });
  }

  async copy(cursor: Cursor): Promise<void> {
    const expansion = await this.expand(cursor);
    if (!expansion) {
      return;
    }
    const text = expandedText(expansion);
    if (text === null) {
      return explain(expansion);
    }
    await env.clipboard.writeText(text);
    if (expansion.outcome === "passthrough") {
      return confirm("Copied the message", [UNCHANGED, ...expansion.warnings]);
    }
    report("Copied the expansion", expansion);
  }

  /** Writes an expansion over its invocation, or over the whole of a Chat input. */
  private async replace(document: TextDocument, expansion: Expansion): Promise<void> {
    const range = replacedRange(document, expansion);
    if (!range || expansion.text === null) {
      throw new Error(whyNotExpanded(expansion));
    }
    if (expansion.version !== document.version) {
      throw new Error("The text changed during expansion, so it was left as it is.");
    }
    const following = document.getText().length - document.offsetAt(range.end);
    const edit = new WorkspaceEdit();
    const text = isChatInput(document) ? asChatText(expansion.text) : expansion.text;
    edit.replace(document.uri, range, text);
    if (!(await workspace.applyEdit(edit))) {
      throw new Error('The text could not be replaced. Try "Slash: Copy Expansion".');
    }
    const end = document.positionAt(document.getText().length - following);
    this.written.set(document, { version: document.version, range: range.with({ end }) });
  }
}

function replacedRange(document: TextDocument, { range }: Expansion): Range | undefined {
  if (isChatInput(document)) {
    return document.validateRange(new Range(0, 0, document.lineCount, 0));
  }
  return (
    range && new Range(range.start.line, range.start.character, range.end.line, range.end.character)
  );
}

function report(done: string, expansion: Expansion): void {
  confirm(done, expansion.warnings);
  if (expansion.unrun?.length) {
    warn(describeUnrun(expansion.unrun, ", "));
  }
}

function explain(expansion: Expansion): void {
  const reason = whyNotExpanded(expansion);
  const further = expansion.warnings.filter((warning) => !reason.includes(warning));
  inform([reason, ...further].join(" "));
}
