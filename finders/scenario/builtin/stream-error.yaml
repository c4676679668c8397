about: A stream carries an error after a finished block of thinking.
waits: 1s
files:
  notes.txt: "first line\nsecond line\n"
# The terminal interface shows this error and does not try again.
runs:
  - driver: sdk
    steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - {blocks: [{think: This thought is whole.}, {say: ""}], cut: error}
          - say: It worked in the end.
      - prompt: Is there anything else?
  - driver: sdk
    steps:
      - prompt: Carry on from where we were.
