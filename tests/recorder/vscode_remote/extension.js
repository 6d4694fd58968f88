// Serves each function of `actions` at POST /<name>, and writes the port to $RECORDER_PORT_FILE.
const fs = require("node:fs");
const http = require("node:http");
const vscode = require("vscode");

const run = vscode.commands.executeCommand;
const MODEL = { vendor: "customendpoint" };
let changes = 0;

const actions = {
  async ready() {
    return (await vscode.lm.selectChatModels(MODEL)).length > 0;
  },

  // A new profile loads no provider until its models are listed.
  async listModels() {
    await run("workbench.action.chat.manage");
  },

  async closeEditors() {
    await run("workbench.action.closeAllEditors");
  },

  // VS Code keeps a file's text for minutes, unless it deletes the file itself.
  async remove(paths) {
    const edit = new vscode.WorkspaceEdit();
    for (const path of paths) {
      edit.deleteFile(vscode.Uri.file(path), { recursive: true, ignoreIfNotExists: true });
    }
    return vscode.workspace.applyEdit(edit);
  },

  // Writing a setting makes VS Code read that file again, without waiting for its watcher.
  async reloadSettings(level) {
    const target = vscode.ConfigurationTarget[level];
    await vscode.workspace.getConfiguration("editor").update("rulers", [++changes], target);
  },

  // A change to the folders makes Chat search at once. The added one is switched off.
  async rescan() {
    for (const key of ["promptFilesLocations", "agentSkillsLocations"]) {
      const settings = vscode.workspace.getConfiguration("chat");
      const folders = { ...settings.inspect(key).globalValue, [`scan-${++changes}`]: false };
      await settings.update(key, folders, true);
    }
  },

  async commands() {
    const found = await vscode.chat.getSlashCommands(new vscode.CancellationTokenSource().token);
    return found.map((command) => ({ ...command, uri: undefined, path: command.uri.path }));
  },

  async newChat() {
    await run("workbench.action.chat.newChat");
    // With all tools, counting the tokens of their descriptions would take most of the time.
    const toolsInclude = ["readFile", "skill"];
    await run("workbench.action.chat.open", { modelSelector: MODEL, toolsInclude });
  },

  async send(query) {
    const options = { query, mode: "agent", blockOnResponse: true };
    return (await run("workbench.action.chat.open", options))?.errorDetails?.message;
  },
};

exports.activate = () => {
  const server = http.createServer(async (request, response) => {
    try {
      const argument = JSON.parse(Buffer.concat(await request.toArray()));
      response.end(JSON.stringify({ result: await actions[request.url.slice(1)](argument) }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error) }));
    }
  });
  server.listen(0, "127.0.0.1", () => {
    fs.writeFileSync(process.env.RECORDER_PORT_FILE, String(server.address().port));
  });
};
