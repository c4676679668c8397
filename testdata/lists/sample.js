// Version: 9.0.0
// A small program with one of each shape that list knows, and near misses that it must pass over.
var build = {VERSION:"9.0.0"}.VERSION;

function wrap(table) {
  let view = {};
  for (let name in table) Object.defineProperty(view, name, {get: () => process.env[name]});
  return view;
}
var vars = wrap({}), colours = {DEEP_RED: 1}, PORT = "SAMPLE_PORT";
function configure(env = process.env) {
  let {SAMPLE_HOME} = process.env;
  let text = "process.env.ONLY_IN_TEXT";
  return [process.env.CLAUDE_DIRECT, vars.CLAUDE_WRAPPED, process.env[PORT], env.SAMPLE_ALIASED, colours.DEEP_RED, process.env[text.length]];
}
function shadowing(vars) { return vars.NOT_A_VARIABLE; }

function feature(name, fallback) { return store.cachedGrowthBookFeatures?.[name] ?? fallback; }
function pinned(name, fallback) { return feature(name, fallback); }
function guarded(name, {safe: value}) { return feature(name, value); }
function record(name, data) { sink.logEvent(name, data); }
var LIMITS = "tengu_limits", LONGEST = 1e3;
function start(failed) {
  record(failed ? "tengu_failed" : "tengu_started", {});
  record(failed.reason, {});
  feature("tengu_fast", !1);
  pinned(LIMITS, {longest: LONGEST, modes: ["a", "b"]});
  pinned("plain_gate", failed);
  guarded("tengu_guarded", {safe: !0});
  throw Error("tengu_neither");
}

var headers = ["sample-beta-2026-01-02", "one-2025-03-04,two-2025-05-06", "bedrock-2023-05-31", "not-a-date-2026-13-40"];
var models = [{firstParty: "claude-opus-9-20300101"}, "claude-haiku-9", "claude-desktop-3p"];
function call(base, id) {
  return [`${base}/v1/samples/${id}?beta=true`, "https://api.anthropic.com/api/hello", "https://example.com/api/other", "/api/ is a prefix"];
}

var TIDY = "tidy";
var tidy = {type: "local", name: TIDY, description: "Tidy up"};
var notCommand = {type: "local", name: "disk"};
function moved(name) { return {type: "local-jsx", name: name, description: "Moved"}; }
var old = moved("colours");
register({name: "explain", description: "Explain the code", async getPromptForCommand() {}});

cli.option("-q, --quiet", "Say less").addOption(new Option("--depth <n>", "How far to go"));
run("git", ["--no-pager", "log"]);

var some = ["PreToolUse", "PostToolUse", "Stop"], all = ["PreToolUse", "PostToolUse", "Stop", "Wake"];

var features = {voice: {buildGate: () => !0, shape: () => ({voice: z.boolean()})}, off: {buildGate: () => !1, shape: () => ({hidden: z.boolean()})}};
function optional(names) { let all = {}; for (let name of names) all = {...all, ...features[name].shape()}; return all; }
var schema = z.object({
  apiKeyHelper: z.string().describe("Prints a key"),
  cleanupPeriodDays: z.object({nested: z.number().describe("Inner")}),
  ...build && {spread: z.string()},
  ...optional(["voice"]),
});

var PEEK = "Peek";
var peek = {name: PEEK, inputSchema: {}, mapToolResultToToolResultBlockParam() {}};
var notTool = {name: "Pick", inputSchema: {}};

function collect() { return [produce("changed_files", () => []), produce("clock", () => [])]; }
var renderers = {edited_text_file: (a) => [{isMeta: !0}], clock: () => []};
function render(a) {
  if (a.type in renderers) return renderers[a.type](a);
  switch (a.type) { case "file": switch (a.content.type) { case "image": return []; } }
}

var guide = `You are a careful assistant for the ${build} sample. Read the whole of a file before you change it, and say what you are about to do. When a test fails, find the cause first and only then write the fix that the user asked for.`;
var keywords = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi psi omega alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi";
var awkward = ["tab\there", "\x1b[31mred", "\ud83d", "\ud83e", "caf\u00e9", "=1+1"];
