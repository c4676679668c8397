about: A reply opens with a blank text block before its thinking.
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - blocks: [{say: "\n\n"}, {think: I should read them.}, {call: Read, input: {file_path: /probe/work/notes.txt}}]
        witness: [I should read them.]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
