about: A subagent that has finished is sent a second message.
waits: 1s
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
      - prompt: Ask the same helper again.
        replies:
          - load: [SendMessage]
          - {call: SendMessage, input: {to: "{{agent}}", summary: One more thing, message: Helper please count the words.}}
        agents:
          - cue: Helper please count
            replies:
              - say: The notes have four words.
      - cue: The notes have four words.
        await: turn
  - steps:
      - prompt: Carry on from where we were.
