about: A stream carries an error while a hook's message ends the request. The API's rule on system messages forces that message to move.
waits: 1s
needs: [sh]
files:
  notes.txt: "first line\nsecond line\n"
settings:
  hooks:
    PostToolUse:
      - hooks:
          - type: command
            command: echo '{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"Context from the hook."}}'
# The terminal interface shows this error and does not try again.
runs:
  - driver: sdk
    steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - {blocks: [{think: This thought is whole.}, {say: ""}], cut: error}
          - say: It worked in the end.
        witness: [Context from the hook.]
        intended: [messages]
      - prompt: Is there anything else?
  - driver: sdk
    steps:
      - prompt: Carry on from where we were.
