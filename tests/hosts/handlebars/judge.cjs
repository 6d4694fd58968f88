// Renders [template, words] pairs from standard input with npm's Handlebars.
// Prints one string for each, or null where Handlebars throws.
const Handlebars = require("handlebars");

const branch = (self, options, taken) => (taken ? options.fn(self) : options.inverse(self));
const filled = (items) => Array.isArray(items) && items.length > 0;
const comparisons = new Map([
  ["==", (a, b) => a === b], ["===", (a, b) => a === b],
  ["!=", (a, b) => a !== b], ["!==", (a, b) => a !== b],
  ["<", (a, b) => a < b], [">", (a, b) => a > b],
  ["<=", (a, b) => a <= b], [">=", (a, b) => a >= b],
]);
const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

// xcsh's helpers, as docs/hosts/xcsh.md describes them. A class body is strict code, so a
// string context reaches them unboxed, as it does in the host.
class Helpers {
  static arg(n) { return this.args?.[(typeof n === "number" ? n : parseInt(n, 10)) - 1] ?? ""; }
  static len(x) { return Array.isArray(x) || typeof x === "string" ? x.length : 0; }
  static not(x) { return !x; }
  static default(a, b) { return a || b; }
  static join(xs, by) { return Array.isArray(xs) ? xs.join(typeof by === "string" ? by : ", ") : ""; }
  static add(a, b) { return (a ?? 0) + (b ?? 0); }
  static sub(a, b) { return (a ?? 0) - (b ?? 0); }
  static pluralize(n, one, many) { return `${n} ${n === 1 ? one : many}`; }
  static includes(xs, x) { return Array.isArray(xs) && xs.includes(x); }
  static escapeXml(x) { return String(x ?? "").replace(/[&<>"]/g, (c) => entities[c]); }
  static jsonStringify(x) { return JSON.stringify(x); }
  static when(a, op, b, o) { return branch(this, o, comparisons.get(String(op))?.(a, b)); }
  static ifAny(...xs) { return branch(this, xs.pop(), xs.some(Boolean)); }
  static ifAll(...xs) { return branch(this, xs.pop(), xs.every(Boolean)); }
  static has(xs, x, o) {
    const isKey = xs && typeof xs === "object" && ["string", "number"].includes(typeof x);
    return branch(this, o, Array.isArray(xs) ? xs.includes(x) : isKey && x in xs);
  }
  static list(xs, o) {
    if (!filled(xs)) return "";
    const by = (o.hash.join ?? "\n").replaceAll("\\n", "\n").replaceAll("\\t", "\t");
    return xs.map((x) => `${o.hash.prefix ?? ""}${o.fn(x)}${o.hash.suffix ?? ""}`).join(by);
  }
  static table(xs, o) {
    if (!filled(xs)) return "";
    const names = o.hash.headers?.split("|");
    const head = names ? [names, names.map(() => "---")] : [];
    const rows = [...head, ...xs.map((x) => [o.fn(x).trim()])];
    return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
  static codeblock(o) { return ["```" + (o.hash.lang ?? ""), o.fn(this).trim(), "```"].join("\n"); }
  static xml(tag, o) {
    const body = o.fn(this).trim();
    return body && `<${tag}>\n${body}\n</${tag}>`;
  }
}
for (const name of Object.getOwnPropertyNames(Helpers)) {
  if (typeof Helpers[name] === "function") Handlebars.registerHelper(name, Helpers[name]);
}
Handlebars.log = Handlebars.logger.log = () => {};

const results = JSON.parse(require("fs").readFileSync(0, "utf8")).map(([template, args]) => {
  const all = args.join(" ");
  try {
    return Handlebars.compile(template, { noEscape: true })({ args, ARGUMENTS: all, arguments: all });
  } catch {
    return null;
  }
});
console.log(JSON.stringify({ version: Handlebars.VERSION, results }));
