about: Replies hold signed thinking, empty thinking and redacted thinking.
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Think hard about my notes.
        replies:
          - blocks: [{think: I should read them.}, {call: Read, input: {file_path: /probe/work/notes.txt}}]
          - blocks: [{think: ""}, {redacted: true}, {call: Read, input: {file_path: /probe/work/notes.txt}}]
          - blocks: [{think: That is all.}, {say: I have read them.}]
        witness: [I should read them., redacted_thinking]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
