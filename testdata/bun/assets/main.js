import picture from "./picture.bin" with { type: "file" };
import notes from "./notes.md" with { type: "file" };

console.log("plain marker", "café ÿ", "你好 😀", /größe+/.test("größe"), picture, notes);
