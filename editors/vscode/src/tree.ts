/** The Slash Commands view, which lists the commands for the current document or folder. */

import { Disposable, EventEmitter, type TreeDataProvider, type TreeItem, window } from "vscode";
import type { Current } from "./current";
import { type CommandNode, groupBySource, type SourceNode } from "./grouping";
import { describeError, log } from "./messages";
import type { Listing } from "./protocol";
import type { Server } from "./server";
import { commandItem, sourceItem } from "./treeItems";

type Node = SourceNode | CommandNode;

const NOTHING: Listing = { host: "", commands: [] };

export class CommandTree implements TreeDataProvider<Node>, Disposable {
  private listing = NOTHING;
  private latestRequest = 0;
  private readonly changed = new EventEmitter<void>();
  private readonly subscriptions: Disposable;

  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView("slashLsp.commands", { treeDataProvider: this });

  constructor(
    private readonly server: Server,
    private readonly current: Current,
  ) {
    const update = () => this.update().catch((error) => log.error(describeError(error)));
    this.subscriptions = Disposable.from(
      this.view,
      this.view.onDidChangeVisibility(update),
      current.onDidChange(update),
    );
  }

  getChildren(node?: Node): Node[] {
    if (!node) {
      return groupBySource(this.listing.commands);
    }
    return "members" in node ? node.members : node.hidden;
  }

  getTreeItem(node: Node): TreeItem {
    return "members" in node ? sourceItem(node) : commandItem(node);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async update(): Promise<void> {
    if (!this.view.visible) {
      return;
    }
    const request = ++this.latestRequest;
    const { server } = this;
    const uri = this.current.uri?.toString();
    const listing = server.isRunning ? await server.list({ all: true, uri }) : NOTHING;
    // Most changes of editor leave the listing as it was, and a redraw would flicker.
    if (
      request === this.latestRequest &&
      JSON.stringify(listing) !== JSON.stringify(this.listing)
    ) {
      this.listing = listing;
      this.view.description = listing.host;
      this.changed.fire();
    }
  }
}
