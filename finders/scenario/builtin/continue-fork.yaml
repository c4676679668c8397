about: A conversation is taken up with --continue, and then forked.
driver: print
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
  - start: continue
    steps:
      - prompt: Carry on from where we were.
  - start: fork
    steps:
      - prompt: Try another way.
