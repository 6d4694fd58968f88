// Makes one `gemini -p` send many lines, since it takes seconds to start, or list its commands.
// Its own code does all the work: as it loads, its one turn is wrapped in a loop.

import { openSync, readFileSync, readSync, writeFileSync, writeSync } from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const TURN = /await (runNonInteractive\d*)\((\{\s+config,\s+settings,\s+input,[^}]*\})\);\s+(?=await runExitCleanup)/;
const TERMINAL = /import\("\.\/interactiveCli-\w+\.js"\)/;
const SETTINGS_LIFE = /(var settingsCache = [^}]*defaultTtl: )\w+/;
const LOADERS = "{ CommandService, BuiltinCommandLoader, FileCommandLoader }";

export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (process.env.RECORDER_RELOADS && /\/chunk-\w+\.js$/.test(url)) {
    // It would keep the last set's settings for ten seconds.
    return { ...loaded, source: String(loaded.source).replace(SETTINGS_LIFE, "$1-1") };
  }
  if (!/\/(gemini|interactiveCli)-\w+\.js$/.test(url)) return loaded;
  const source = String(loaded.source);
  if (url.includes("/interactiveCli-")) {
    return { ...loaded, source: `${source}\nexport { SkillCommandLoader };` };
  }
  if (!TURN.test(source)) throw new Error("This release runs its turn another way.");
  const loop = `await recorderLoop($1, $2, ${LOADERS}, () => ${source.match(TERMINAL)[0]});`;
  return { ...loaded, source: source.replace(TURN, loop) };
}

async function listing(config, loaders, terminal) {
  // Skills are commands only in the terminal, which registers its loaders in this order.
  const { SkillCommandLoader } = await terminal();
  const kinds = [loaders.BuiltinCommandLoader, SkillCommandLoader, loaders.FileCommandLoader];
  const service = await loaders.CommandService.create(
    kinds.map((Loader) => new Loader(config)),
    new AbortController().signal,
  );
  return service.getCommands().filter((command) => command.kind !== "built-in");
}

async function reload(config) {
  const extensions = config.getExtensionLoader();
  for (const each of [...extensions.getExtensions()]) await extensions.restartExtension(each);
  await config.reloadSkills();
}

let turns = 0;

async function play(turn, options, loaders, terminal) {
  const lines = JSON.parse(readFileSync(process.env.RECORDER_LINES, "utf8"));
  if (!lines) return reload(options.config);
  if (!lines.length) {
    const commands = await listing(options.config, loaders, terminal);
    writeFileSync(process.env.RECORDER_LISTING, JSON.stringify(commands));
  }
  for (const input of lines) {
    // Under one id, the model's repeated answer would be taken for a loop.
    await turn({ ...options, input, prompt_id: `${options.prompt_id}-${turns++}` });
    options.config.getGeminiClient().setHistory([]);
  }
}

async function recorderLoop(...parts) {
  if (!process.env.RECORDER_RELOADS) return play(...parts);
  const pipe = openSync(process.env.RECORDER_RELOADS);
  // A stream would take up the one thread that Node has for files here.
  while (readSync(pipe, Buffer.alloc(1))) {
    await play(...parts);
    writeSync(1, "recorder: done\n");
  }
}

if (isMainThread) {
  globalThis.recorderLoop = recorderLoop;
  register(import.meta.url);
}
