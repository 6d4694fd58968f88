/** Reads and sends the draft in a Chat input. */

import { commands, Position, Range, type TextDocument, workspace, WorkspaceEdit } from "vscode";

/** Chat tells an extension of its Send button only if the message starts with this. */
export const PARTICIPANT = "@slash ";

/** `/name` at the start, or `$name` in a message that is not for another participant. */
const CALL = /^\s*\/\S|^(?!\s*@)[^]*?(?<![\w$])\$[a-z]/i;
const SUBMIT = "workbench.action.chat.submit";
const ACCEPT_MILLISECONDS = 5000;
const RESTORE_ATTEMPTS = 20;

type Queue = "steering" | "queued" | undefined;

const pendingEdits = new WeakMap<TextDocument, Thenable<boolean>>();

export function draftOf(document: TextDocument): string {
  return withoutParticipant(document.getText());
}

export function mayCallCommand(draft: string): boolean {
  return CALL.test(draft);
}

/** Replaces the input's first characters. Fails if a key press gets there first. */
export function replaceStart(document: TextDocument, length: number, text: string) {
  const edit = new WorkspaceEdit();
  edit.replace(document.uri, new Range(new Position(0, 0), document.positionAt(length)), text);
  const applied = workspace.applyEdit(edit);
  pendingEdits.set(document, applied);
  return applied;
}

/** Waits for `replaceStart`, whose edit would make VS Code refuse another as outdated. */
export async function settled(document: TextDocument): Promise<void> {
  await pendingEdits.get(document);
}

/** Has Chat send its input as it stands. */
export async function submitInput(queue: Queue): Promise<void> {
  await commands.executeCommand(SUBMIT, { acceptInputOptions: { queue } });
}

/** Has Chat send `text` in place of `draft`, and keeps whatever else the input holds. */
export async function submit(document: TextDocument, draft: string, text: string, queue: Queue) {
  const cleared = document.getText() ? textWhenCleared(document) : undefined;
  const acceptInputOptions = { queue, storeToHistory: draft !== "" };
  await commands.executeCommand(SUBMIT, { inputValue: text, acceptInputOptions });
  const rest = addedTo(draft, withoutParticipant((await cleared) ?? draft));
  for (let attempt = 0; rest && attempt < RESTORE_ATTEMPTS; attempt++) {
    if (await replaceStart(document, 0, rest)) {
      return;
    }
  }
}

function withoutParticipant(text: string): string {
  return text.startsWith(PARTICIPANT) ? text.slice(PARTICIPANT.length) : text;
}

/** Chat empties its input when it takes a message. Undefined if it does not take it. */
function textWhenCleared(document: TextDocument): Promise<string | undefined> {
  let last = document.getText();
  return new Promise((resolve) => {
    const finish = (text?: string) => {
      listener.dispose();
      resolve(text);
    };
    const listener = workspace.onDidChangeTextDocument((event) => {
      if (event.document === document && !document.getText()) {
        finish(last);
      }
      last = document.getText();
    });
    setTimeout(finish, ACCEPT_MILLISECONDS);
  });
}

/** Returns what was typed into `before` at one place, or all of `after` if it was rewritten. */
function addedTo(before: string, after: string): string {
  let start = 0;
  while (start < before.length && before[start] === after[start]) {
    start++;
  }
  const tail = before.slice(start);
  return after.slice(start).endsWith(tail) ? after.slice(start, after.length - tail.length) : after;
}
