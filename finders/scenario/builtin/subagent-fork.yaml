about: A forked subagent, which inherits the conversation, reads a file.
waits: 1s
env: {CLAUDE_CODE_FORK_SUBAGENT: "1"}
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Fork yourself for the reading.
        replies:
          - {call: Agent, input: {description: Read notes, prompt: Helper please read the notes., subagent_type: fork}}
        agents:
          - cue: Helper please read
            replies:
              - {call: Read, input: {file_path: /probe/work/notes.txt}}
              - say: The notes have two lines.
      - cue: The notes have two lines.
        await: turn
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
