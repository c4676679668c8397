about: A conversation on the default model is resumed in print mode.
driver: print
unpinned: [model]
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
  - steps:
      - prompt: Carry on from where we were.
