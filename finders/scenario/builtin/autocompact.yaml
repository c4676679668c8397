about: A reply reports a nearly full context, so the release compacts by itself.
env: {CLAUDE_CODE_AUTO_COMPACT_WINDOW: "200000"}
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - {say: That filled the context., cache_read: 190000}
      - prompt: Is there anything else?
        replies:
          - say: Here is a summary or an answer.
        witness: [continued from a previous conversation]
        intended: [tools, system, messages, setting, unmarked, history]
      - prompt: And now?
        intended: [history]
  - steps:
      - prompt: Carry on from where we were.
