/** The Slash Commands view, which lists the current folder's commands and packages. */

import { posix } from "node:path";
import { Disposable, EventEmitter, type TreeDataProvider, type TreeItem, Uri, window } from "vscode";
import type { Current } from "./current";
import { groupListing, type Node } from "./grouping";
import { describeError, log } from "./messages";
import type { Listing } from "./protocol";
import type { Server } from "./server";
import { commandItem, groupItem } from "./treeItems";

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
      return groupListing(this.listing, this.server.description.hosts);
    }
    return "members" in node ? node.members : node.hidden;
  }

  getTreeItem(node: Node): TreeItem {
    return "members" in node ? groupItem(node) : commandItem(node);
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
    const uri = (this.current.folder?.uri ?? this.current.uri)?.toString();
    const wanted = { all: true, details: true, packages: true, uri };
    const listing = server.isRunning ? await server.list(wanted) : NOTHING;
    // Most changes of editor leave the listing as it was, and a redraw would flicker.
    if (
      request === this.latestRequest &&
      JSON.stringify(listing) !== JSON.stringify(this.listing)
    ) {
      this.listing = listing;
      const folder = listing.folder && posix.basename(Uri.parse(listing.folder).path);
      const hosts = new Set([listing.host, ...listing.commands.map(({ host }) => host)]);
      // Not the description, which a view that is alone in its container does not show.
      this.view.message = [folder, [...hosts].join(", ")].filter(Boolean).join(" · ") || undefined;
      this.changed.fire();
    }
  }
}
