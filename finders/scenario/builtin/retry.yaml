about: After a tool result the API answers 529 and 500, and then succeeds.
waits: 2s
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - status: 529
          - status: 500
          - say: It worked in the end.
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
