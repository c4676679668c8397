about: A conversation from print mode is resumed in the terminal interface.
waits: 3s
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - driver: print
    steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
  - driver: terminal
    steps:
      - prompt: Carry on from where we were.
