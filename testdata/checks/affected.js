#!/usr/bin/env node
// Version: 9.0.0
// A made-up client that has all five faults. Tests mend or disguise one at a time by replacing text.
import { createHash as makeHash } from "crypto";

const build = { PACKAGE_URL:"@anthropic-ai/claude-code",VERSION:"9.0.0" };
const once = (work) => work;
var pepper, READ, WRITE, EDIT, keptKinds;
var setUp = once(() => {
  pepper = "pepper", READ = "Read", WRITE = "Write", EDIT = "Edit";
  keptKinds = new Set(["note"]);
});

const isOn = (flag) => ["1", "yes"].includes(flag);
const isOff = (flag) => flag === "0";
const audience = () => "external";

function stamp(conversation) {
  const first = conversation.find((entry) => entry.type === "user");
  const letters = [];
  for (const place of [2, 9, 19]) letters.push(first.message.content[place] || "-");
  return makeHash("sha256").update(pepper + letters.join("") + build.VERSION).digest("hex").substring(0, 4);
}

function billingLine(mark, job) {
  if (isOff(process.env.NO_LINE)) return "";
  const tail = job ? ` cc_job=${job};` : "";
  return `x-anthropic-billing-header: cc_version=${build.VERSION}.${mark}; cch=00000;${tail}`;
}

function scoped(blocks) {
  let line;
  for (const block of blocks) if (block.startsWith("x-anthropic-billing-header")) line = block;
  return [{ text: line, cacheScope: null }, { text: blocks.at(-1), cacheScope: "org" }];
}

// A near miss: it hashes a list that is never merged, but is no conversation.
function sideQuery(question) {
  return billingLine(stamp(question));
}

async function send(history) {
  let outgoing = merge(history);
  outgoing = trim(outgoing);
  log("tengu_api_after_normalize", { postNormalizedMessageCount: outgoing.length });
  const mark = stamp(outgoing);
  return post(scoped([billingLine(mark)]), outgoing);
}

const contextBlock = (facts) => `<system-reminder>
As you answer, mind these: ${facts}`;
const skillBlock = (skills) => `The following skills are here: ${skills}`;

// A near miss: it asks the same two questions, but rejects ordinary messages.
const isDebugRow = (row) => row.type === "attachment" && audience() === "ant";

function worthKeeping(row) {
  if (row.type !== "attachment" || audience() === "ant") return true;
  return keptKinds.has(row.attachment.type);
}

function announceTools(tools) {
  if (!remote("tengu_made_up", false)) return [];
  return [{ type: "deferred_tools_delta", tools }];
}

function gather(turn) {
  if (isOn(process.env.NO_EXTRAS)) return [];
  return [
    timed("deferred_tools_delta", () => announceTools(turn.tools)),
    timed("changed_files", () => changes(turn)),
    timed("skill_listing", () => skillBlock(turn.skills)),
  ];
}

function recall(rows) {
  const wanted = new Map(), files = new Map();
  for (const { part, row } of partsOf(rows)) {
    if (part.type === "tool_use" && part.name === READ && !part.input.offset) wanted.set(part.id, part.input.file_path);
    if (part.type === "tool_use" && part.name === WRITE) wanted.set(part.id, part.input.file_path);
    if (part.type === "tool_result") files.set(wanted.get(part.tool_use_id), { content: part.content, timestamp: row.timestamp });
  }
  return files;
}

const turnContext = (rows) => ({ abortController: new AbortController(), readFileState: recall(rows) });

function cacheControl(source) {
  const { allowlist = [] } = remote("tengu_prompt_cache_1h_config", {});
  return allowlist.includes(source) ? { type: "ephemeral", ttl: "1h" } : { type: "ephemeral" };
}
