about: A subagent reads a file and reports back.
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Delegate the reading.
        replies:
          - call: Agent
            input: {description: Read notes, prompt: Helper please read the notes., subagent_type: general-purpose, run_in_background: false}
        agents:
          - cue: Helper please read
            replies:
              - {call: Read, input: {file_path: /probe/work/notes.txt}}
              - say: The notes have two lines.
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
