const kept = [];
const keep = (value) => kept.push(value);
globalThis.kept = kept;

keep("plain marker");
keep("café ÿ");
keep("你好 😀");
keep("nul\0inside");
keep("lone high \ud83d end");
keep("lone low \ude00 end");
keep("quote \" slash \\ break \n escape \x1b");
keep("long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long end");
keep("長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い 長い end");

export const indices = [4, 7, 20];
export const fractions = [0.5, -2.25, 1e21, 1.5e-7];
export const words = ["alpha", "größe", "雪", "tab\there"];
export const mixed = [null, true, false, -1, 1.5, "alpha"];
globalThis.arrays = { indices, fractions, words, mixed };

function compared(text) {
  switch (text) {
    case "only compared": return 1;
    case "compared é": return 2;
    case "nul\0compared": return 3;
  }
  return text.startsWith("a prefix") || text === "比較" ? 4 : 0;
}
keep(compared(process.argv[2] ?? ""));
keep(process.env.SAMPLE_VARIABLE);
keep(/re+gex\d{2}/.test(process.argv[3]));
keep(globalThis.outer?.inner.callee(kept.größe, kept.名前));
keep(globalThis.名前?.größe.callee(`template ${kept.length} fragment`));
