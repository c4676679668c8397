// One of each thing that the lists look for. The compiler cannot know what `outside` is, so it keeps all that is given to it.
const outside = globalThis[process.argv[2]];

const HAMMER = "Hammer";
const HOOKS = ["PreToolUse", "PostToolUse", "Stop", "SessionStart"];
const LIMITS = [{ name: "small", most: 3 }, { name: "vast", most: 9999999999999 }];

function readGate(name, fallback) {
  return outside.client.getFeatureValue(name, fallback);
}

function log(name, data) {
  outside.logger.logEvent(name, data);
}

function start() {
  log("tengu_started", { at: outside.now });
  if (readGate("tengu_quiet_start", true)) log("tengu_was_quiet", {});
  outside.take(readGate("tengu_retry_limit", 1500), readGate("tengu_paint", "blue"), readGate("tengu_limits", LIMITS));
  outside.take(process.env.MAX_THINKING_TOKENS, process.env.CLAUDE_CODE_WORKSHOP);
}

function makeTool(name) {
  return { name, inputSchema: outside.schema, mapToolResultToToolResultBlockParam: (result) => result };
}

function makeCommand(name) {
  return { type: "prompt", name, description: "Made by a factory" };
}

function settings() {
  return outside.zod.object({
    cleanupPeriodDays: outside.zod.number().describe("Days to keep a chat"),
    apiKeyHelper: outside.zod.string().describe("A script that prints the key"),
  });
}

outside.keep(start, settings, HOOKS, makeTool(HAMMER), makeTool("Chisel"), makeCommand("tidy"), makeCommand("sweep"));
outside.keep({ type: "local", name: "clear", description: "Forget the conversation" });
