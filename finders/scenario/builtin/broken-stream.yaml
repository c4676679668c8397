about: The connection closes in the middle of a reply.
waits: 2s
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - {say: This reply breaks off, cut: close}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
