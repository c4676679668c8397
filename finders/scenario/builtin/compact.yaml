about: The conversation is compacted with /compact, goes on, and is resumed.
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
      - prompt: /compact
        intended: [tools, system, messages, setting, unmarked]
      - prompt: Is there anything else?
        witness: [continued from a previous conversation]
        intended: [messages, history]
  - steps:
      - prompt: Carry on from where we were.
