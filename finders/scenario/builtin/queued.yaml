about: The user sends a second prompt while a command runs.
needs: [bash, sleep]
runs:
  - steps:
      - prompt: Run the slow command.
        replies:
          - {call: Bash, input: {command: ": > started; until [ -e go ]; do sleep 0.05; done"}}
        await: file started
      - prompt: One more thing while you wait.
        await: nothing
      - write: {go: ""}
        await: turn
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
