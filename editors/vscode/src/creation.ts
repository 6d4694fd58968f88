/** The command that creates a command or a skill in the current folder, and opens it. */

import { Uri, window } from "vscode";
import type { Current } from "./current";
import type { Host } from "./description";
import type { Server } from "./server";

interface Creation {
  /** Null if the user must first choose one of `hosts`. */
  uri: string | null;
  hosts: Host[];
}

const KINDS = [
  { label: "Command", value: "command", description: "A prompt that you call by its name" },
  { label: "Skill", value: "skill", description: "Instructions that the model can call too" },
];

export async function newCommandOrSkill(server: Server, { folder }: Current): Promise<void> {
  if (!folder) {
    throw new Error("A command or skill is created in a folder. Open one first.");
  }
  const title = folder.name;
  const kind = (await window.showQuickPick(KINDS, { title, placeHolder: "What to create" }))?.value;
  const prompt = `The name of the new ${kind}`;
  const name = kind && (await window.showInputBox({ title, prompt }))?.trim();
  if (!name) {
    return;
  }
  const create = (host?: string) =>
    server.execute<Creation>("slash.new", { uri: folder.uri.toString(), kind, name, host });
  let { uri, hosts } = await create();
  if (!uri) {
    const choices = hosts.map((host) => ({ label: host.name, description: host.agent }));
    const placeHolder = "Select the agent that it is for";
    const choice = await window.showQuickPick(choices, { title, placeHolder });
    uri = choice ? (await create(choice.label)).uri : null;
  }
  if (uri) {
    await window.showTextDocument(Uri.parse(uri), { preview: false });
  }
}
