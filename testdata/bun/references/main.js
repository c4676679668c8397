// The compiler cannot know what `outside` is, so it keeps all that is given to it.
// Each function under test uses a marker, by which the test finds it.
const outside = globalThis[process.argv[2]];

const TOOL = "Hammer";
const TABLE = { alpha: "table alpha", beta: { deep: [1, "table deep"] }, count: 3 };
const STAGES = ["before", "during", "after"];
const ALLOWED = new Set(["allowed one", "allowed two"]);
const PRICES = new Map([["nail", 2], ["screw", 3]]);
const PATTERN = /^top-level$/u;
const LIMIT = 4096, RATIO = 0.75;
let mode = "initial mode";

function readSwitch(name, fallback) {
  return outside.client.lookUpSwitch(name, fallback);
}

function switches() {
  return readSwitch("marker switches", true) + readSwitch("switch two", 1500) + readSwitch("switch three", { allow: ["main*", "sdk"], depth: 2.5 });
}

function constants() {
  outside.first("marker constants", TABLE, STAGES, ALLOWED);
  outside.second(PRICES, PATTERN, LIMIT, RATIO);
  outside.third(mode, [4, 7, 20], [0.5, -2.25], TOOL);
}

function changeMode() {
  mode = "other mode";
}

function template(x, y) {
  return `marker template ${x} uses ${TOOL} on ${y.part}!`;
}

function literals(x) {
  return outside.take("marker literals", [x, "e1", "e2", "e3", null, 9, false], new outside.Thing("argument", 2), undefined, "fifth", "sixth");
}

function spreads(x) {
  const base = { shared: "from base", name: "replaced" };
  return outside.take("marker spreads", { ...x, name: TOOL }, [...STAGES, x, ...x.more], { ...base, name: x.name });
}

function comparisons(x) {
  switch (x.type) {
    case "ab": return "marker comparisons";
    case "medium_one": return 2;
    case "a_rather_longer_case_label": return /ab+c/gi;
  }
  return x.kind === "a long compared string" ? "yes" : "no";
}

function environment() {
  return outside.take("marker environment", process.env.FIRST_VARIABLE ?? process.env.SECOND_VARIABLE);
}

function makeCommand(name, text) {
  return { type: "marker factory", name, get description() { return `About ${text} here`; }, run: () => outside.ran(name) };
}

function shared() {
  let state = "marker shared";
  outside.take(() => { state = "changed inside"; }, () => outside.sawState(state));
}

async function waits(name) {
  const result = await outside.start("marker waits");
  await outside.pause(2);
  outside.afterWaiting(name, result);
}

function catches(x) {
  try {
    outside.attempt("marker catches");
  } catch {
    outside.recover(x);
  }
}

function loops(items) {
  let last = "marker loops";
  for (const item of items) last = outside.step(last, TOOL, item);
  return last;
}

class Client {
  fetchAll(page) {
    return `marker method/${page}`;
  }
}

outside.keep(switches, constants, changeMode, template, literals, spreads, comparisons, environment, shared, catches, loops, Client);
outside.keep(makeCommand("first command", "one"), makeCommand("second command", "two"), waits("awaited name"));
