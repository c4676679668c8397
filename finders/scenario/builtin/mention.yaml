about: A prompt mentions a file with @, and the file then changes.
files:
  notes.txt: "the notes as they were\n"
runs:
  - steps:
      - prompt: Look at this file, @notes.txt please.
        witness: [the notes as they were]
      - write: {notes.txt: "the notes as they are now\n"}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
