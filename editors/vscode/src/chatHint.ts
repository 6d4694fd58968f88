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

/** A command that fails, or is mistyped, must reach us too: Chat would draw it as if it had run. */
type Fate = "expanded" | "questioned" | "typed";

export function showChatHint(server: Server, current: Current, expander: Expander): Disposable {
  let latestRequest = 0;
  let wasUndone = false;
  /** The inputs whose `@slash` the user did not type. */
  const addressed = new WeakSet<TextDocument>();

  async function fateOf(document: TextDocument): Promise<Fate> {
    const draft = draftOf(document);
    const cursor = { document, position: new Position(0, 0) };
    if (!server.isRunning || !mayCallCommand(draft) || expander.isExpanded(cursor)) {
      return "typed";
    }
    const isBare = !/\s/.test(draft);
    if (isBare) {
      await pause(BARE_NAME_MILLISECONDS);
    }
    const expansion = await server.expand({ ...requestAt(cursor), draft, preview: true });
    // A preview runs no script, but Enter does.
    if (["expanded", "not-run"].includes(expansion.outcome) || isAmbiguous(expansion)) {
      return "expanded";
    }
    const isSlip = !isBare && !!expansion.misspelling;
    return isSlip || (expansion.outcome === "error" && expansion.command) ? "questioned" : "typed";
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
    const answer = document && fateOf(document).catch((e) => log.warn(describeError(e)));
    const fate = (await answer) || "typed";
    if (request !== latestRequest || version !== document?.version) {
      return;
    }
    if (document && expander.isBusy(document)) {
      return update();
    }
    if (document) {
      await address(document, fate !== "typed");
    }
    await commands.executeCommand("setContext", "slashLsp.chatWillExpand", fate === "expanded");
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
