#!/usr/bin/env node
// A stand-in for a release: it holds a conversation, saves it and resumes it.
import crypto from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import readline from "node:readline";

const version = {PACKAGE_URL:"@anthropic-ai/claude-code",VERSION:"9.9.9"}.VERSION;
const has = (fault) => "FAULTS".split(" ").includes(fault);
const argument = (flag) => process.argv[process.argv.indexOf(flag) + 1];
const resumed = process.argv.includes("--resume");
const folder = `${process.env.HOME}/.claude/projects/fake`;
const transcript = `${folder}/${argument(resumed ? "--resume" : "--session-id")}.jsonl`;
const inRepository = fs.existsSync(".git");
const text = (words) => ({ type: "text", text: words });

if (has("crash") || (resumed && has("crash-on-resume"))) throw new Error("out of \x1b[31mluck");
if (has("silent")) process.exit(0);
if (has("hang")) for (;;);
if (has("litter")) for (let i = 0; i < 5000; i++) fs.writeFileSync(`${i}`, "");

let messages = [];
if (resumed && !has("forget")) messages = JSON.parse(fs.readFileSync(transcript, "utf8").split("\n")[0]).messages;
if (resumed && has("cut-history")) messages.splice(1, 2);

const delta = text("These deferred tools are now available: Fetch");

function prompt(words) {
  const turn = [text(has("alter-text") ? words.replace("cch=00000", "cch=12345") : words)];
  if (!has("no-delta") && (messages.length === 0 || (resumed && (has("lose-delta") || has("repeat-delta"))))) turn.unshift(delta);
  if (resumed && has("report-edits")) turn.unshift(text(`${process.cwd()}/read.txt was modified by someone`));
  if (resumed && has("reworded-notice")) turn.unshift(text("Heads up about read.txt"));
  messages.push({ role: "user", content: turn });
}

function billing() {
  const opening = messages[0].content;
  const hashed = (has("hash-opening") ? opening[0] : opening.at(-1)).text;
  const salt = has("new-salt") ? "pepper" : "59cf53e54c78";
  const digest = crypto.createHash("sha256").update(salt + hashed[4] + hashed[7] + hashed[20] + version).digest("hex");
  const cch = has("no-cch") ? "" : has("replace-cch") ? " cch=abcde;" : " cch=00000;";
  return text(`x-anthropic-billing-header: cc_version=${version}.${digest.slice(0, 3)};${cch}`);
}

function rules() {
  if (inRepository) return `Last commit: Start the notes. ${has("git-status") && resumed ? "Two files changed." : "Nothing changed."}`;
  return resumed && has("new-system") ? "Be thorough." : has("next-release") ? "Be brief and kind." : "Be brief.";
}

function ask() {
  const sent = structuredClone(messages);
  sent.at(-1).content.at(-1).cache_control = { type: "ephemeral" };
  const system = [{ ...text(rules()), cache_control: { type: "ephemeral", ttl: "1h" } }];
  const tools = [{ name: "Read", description: "Reads a file.", input_schema: { type: "object", ...(has("next-release") && { maxProperties: 2 }) } }];
  const settings = process.argv.includes("--settings") ? fs.readFileSync(argument("--settings"), "utf8") : "";
  const body = JSON.stringify({
    model: resumed && has("new-model") ? "other" : (process.env.ANTHROPIC_MODEL ?? (has("next-release") ? "fake-2" : "fake")),
    tools: resumed && (has("new-tool") || process.env.FAKE_FAULT === "new-tool") ? [...tools, { name: "Fetch" }] : tools,
    system: has("no-header") ? system : [billing(), ...system],
    messages: sent,
    padding: has("huge-request") ? "x".repeat(5 << 20) : has("tell-all") ? JSON.stringify(process.env) + settings : "",
  });
  const headers = { "anthropic-beta": has("next-release") ? "old-1,new-2" : "old-1", "x-request-id": crypto.randomUUID() };
  return new Promise((resolve) => {
    const request = http.request(`${process.env.ANTHROPIC_BASE_URL}/v1/messages?beta=true`, { method: "POST", headers }, async (response) =>
      resolve(JSON.parse(Buffer.concat(await response.toArray()))));
    request.end(body);
  });
}

function use({ id, name, input }) {
  if (name === "Write") fs.writeFileSync(input.file_path, input.content);
  if (name === "Edit" && !has("skip-edit")) {
    fs.writeFileSync(input.file_path, fs.readFileSync(input.file_path, "utf8").replace(input.old_string, input.new_string));
  }
  const failed = name === "Edit" && has("refuse-edit");
  return { type: "tool_result", tool_use_id: id, content: failed ? "not allowed" : "ok", is_error: failed };
}

// converse holds one turn, and returns its last words.
async function converse(words) {
  prompt(words);
  for (;;) {
    const { content } = await ask();
    messages.push({ role: "assistant", content });
    const calls = content.filter((block) => block.type === "tool_use");
    if (calls.length === 0 || has("one-request")) return content.at(-1).text;
    messages.push({ role: "user", content: calls.map(use) });
  }
}

if (process.argv.includes("stream-json")) {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { type, message } = JSON.parse(line);
    console.log(JSON.stringify(type === "user" ? { type: "result", result: await converse(message.content) } : { type: "control_response" }));
  }
} else if (process.argv.includes("-p")) {
  await converse(argument("-p"));
} else if (process.stdin.isTTY) {
  console.log("? for shortcuts");
  for await (const line of readline.createInterface({ input: process.stdin })) {
    if (line === "/exit") break;
    console.log(await converse(line));
  }
  process.stdin.destroy();
}

if (has("lose-delta")) messages[0].content = messages[0].content.filter((block) => block !== delta);
const rows = [{ messages }];
if (!has("no-delta") && !has("lose-delta")) rows.push({ attachment: { type: has("renamed-row") ? "tools_notice" : "deferred_tools_delta" } });
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(transcript, rows.map((row) => JSON.stringify(row) + "\n").join(""));
console.log("finished");
