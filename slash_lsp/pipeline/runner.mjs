// Runs one custom command for slash-lsp: `runner.mjs REQUEST.json REPLY.json`.
// The reply goes to a file, so that nothing the script prints can be mistaken for it.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { Worker } from "node:worker_threads";

const [requestPath, replyPath] = process.argv.slice(2);
const { module, name, args, cwd, parent } = JSON.parse(readFileSync(requestPath, "utf8"));
const exit = process.exit.bind(process);
const missing = [];
let supplied = false;

class LiveAgentOnly extends Error {}

function reply(kind, text = "") {
  writeFileSync(replyPath, JSON.stringify({ kind, text, missing, supplied }));
  exit(0);
}

function fail(error) {
  if (error instanceof LiveAgentOnly) reply("live-agent-only", error.message);
  if (error?.code === "ERR_UNKNOWN_FILE_EXTENSION") reply("needs-bun");
  const cause = error?.errors?.[0] ?? error; // bun gathers its syntax errors in one.
  const line = cause?.position?.line;
  const message = cause?.message ?? (typeof cause === "string" ? cause : inspect(cause));
  reply("threw", line ? `line ${line}: ${message}` : String(message));
}

function limited(label, available) {
  return new Proxy(available, {
    get(target, key) {
      if (key in target || typeof key === "symbol" || key === "then" || key === "toJSON") {
        return target[key];
      }
      missing.push(`${label}.${key}`);
      throw new LiveAgentOnly(`${label}.${key}`);
    },
  });
}

function exec(command, commandArgs = [], options = {}) {
  return new Promise((resolve) => {
    const { timeout, signal } = options;
    const stdio = ["ignore", "pipe", "pipe"];
    const child = spawn(command, commandArgs, { cwd: options.cwd ?? cwd, timeout, signal, stdio });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream]?.setEncoding("utf8").on("data", (chunk) => (output[stream] += chunk));
    }
    child.on("error", (error) => resolve({ ...output, stderr: error.message, code: 127 }));
    // A grandchild can hold the pipes open long after the child is ended.
    if (timeout) setTimeout(() => resolve({ ...output, code: child.exitCode ?? 1 }), timeout);
    child.on("close", (code) => resolve({ ...output, code: code ?? 1 }));
  });
}

// If slash-lsp is killed it cannot end us. A thread notices, even while the script spins.
const watchdog = `setInterval(() => {
  try { process.kill(${parent}, 0); } catch {
    process.kill(process.platform === "win32" ? ${process.pid} : -${process.pid}, "SIGKILL");
  }
}, 250)`;
new Worker(watchdog, { eval: true });
process.on("uncaughtException", fail).on("unhandledRejection", fail);

try {
  const loaded = await import(pathToFileURL(module).href);
  // A CommonJS module's `exports.default` arrives one level down.
  const factory = loaded.default?.default ?? loaded.default;
  if (typeof factory !== "function") throw new Error("the default export is not a function");
  const command = [await factory(limited("api", { cwd, exec }))].flat().find((c) => c?.name === name);
  if (!command) reply("absent");
  supplied = true;
  const result = await command.execute(args, limited("ctx", { cwd }));
  if (result === undefined || result === null) reply("nothing");
  if (typeof result !== "string") throw new Error(`execute returned ${typeof result}, not a string`);
  reply("text", result);
} catch (error) {
  fail(error);
}
