/**
 * Marks a draft that will be expanded: `@slash` in front, and a label under the input. The label is
 * a disabled command, since a click in that toolbar does not reach an extension.
 */

import { setTimeout as pause } from "node:timers/promises";
import {
  commands,
  Disposable,
  Position,
  type TextDocument,
  TextDocumentChangeReason,
  workspace,
} from "vscode";
import { draftOf, mayCallCommand, PARTICIPANT, replaceStart } from "./chatInput";
import type { Current } from "./current";
import { debounce } from "./debounce";
import { isChatInput } from "./documents";
import { type Expander, requestAt } from "./expansion";
import { describeError, log } from "./messages";
import { isAmbiguous } from "./protocol";
import type { Server } from "./server";

const DEBOUNCE_MILLISECONDS = 100;
/** A name with nothing after it may be the start of a longer one. */
const BARE_NAME_MILLISECONDS = 500;

export function showChatHint(server: Server, current: Current, expander: Expander): Disposable {
  let latestRequest = 0;
  let wasUndone = false;
  /** The inputs whose `@slash` the user did not type. */
  const addressed = new WeakSet<TextDocument>();

  async function willExpand(document: TextDocument): Promise<boolean> {
    const draft = draftOf(document);
    const cursor = { document, position: new Position(0, 0) };
    if (!server.isRunning || !mayCallCommand(draft) || expander.isExpanded(cursor)) {
      return false;
    }
    if (!/\s/.test(draft)) {
      await pause(BARE_NAME_MILLISECONDS);
    }
    const expansion = await server.expand({ ...requestAt(cursor), draft, preview: true });
    // A preview runs no script, but Enter does.
    return ["expanded", "not-run"].includes(expansion.outcome) || isAmbiguous(expansion);
  }

  async function address(document: TextDocument, isWanted: boolean): Promise<void> {
    const isThere = document.getText().startsWith(PARTICIPANT);
    if (isWanted && !isThere && !wasUndone) {
      addressed.add(document);
      await replaceStart(document, 0, PARTICIPANT);
    } else if (!isWanted && isThere && addressed.has(document)) {
      await replaceStart(document, PARTICIPANT.length, "");
    } else if (!isThere) {
      addressed.delete(document);
    }
  }

  const update: () => void = debounce(DEBOUNCE_MILLISECONDS, async () => {
    const request = ++latestRequest;
    const document = current.likelyChatInput;
    const version = document?.version;
    const answer = document && willExpand(document).catch((e) => log.warn(describeError(e)));
    const value = (await answer) === true;
    if (request !== latestRequest || version !== document?.version) {
      return;
    }
    if (document && expander.isBusy(document)) {
      return update();
    }
    if (document) {
      await address(document, value);
    }
    await commands.executeCommand("setContext", "slashLsp.chatWillExpand", value);
  });

  return Disposable.from(
    current.onDidChange(update),
    workspace.onDidChangeTextDocument(({ document, reason, contentChanges }) => {
      if (isChatInput(document) && contentChanges.length > 0) {
        // Putting the name back would keep Undo from going further.
        wasUndone = reason === TextDocumentChangeReason.Undo;
        update();
      }
    }),
  );
}
