/**
 * The label under the Chat input that says Enter will expand the message. It is a disabled
 * command, since a click in that toolbar does not reach an extension.
 */

import { commands, Disposable, Position, workspace } from "vscode";
import type { Current } from "./current";
import { debounce } from "./debounce";
import { isChatInput } from "./documents";
import { requestAt } from "./expansion";
import { describeError, log } from "./messages";
import { isAmbiguous } from "./protocol";
import { startsWithCommand } from "./send";
import type { Server } from "./server";

const DEBOUNCE_MILLISECONDS = 100;

export function showChatHint(server: Server, current: Current): Disposable {
  let latestRequest = 0;

  async function willExpand(): Promise<boolean> {
    const document = current.likelyChatInput;
    if (!document || !server.isRunning || !startsWithCommand(document)) {
      return false;
    }
    const request = requestAt({ document, position: new Position(0, 0) });
    const expansion = await server.expand({ ...request, preview: true });
    // A preview runs no script, but Enter does.
    return ["expanded", "not-run"].includes(expansion.outcome) || isAmbiguous(expansion);
  }

  const update = debounce(DEBOUNCE_MILLISECONDS, async () => {
    const request = ++latestRequest;
    const value = await willExpand().catch((error) => log.warn(describeError(error)));
    if (request === latestRequest) {
      await commands.executeCommand("setContext", "slashLsp.chatWillExpand", value === true);
    }
  });

  return Disposable.from(
    current.onDidChange(update),
    workspace.onDidChangeTextDocument(({ document }) => isChatInput(document) && update()),
  );
}
