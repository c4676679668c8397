about: A command runs in the background, and ends between two turns.
waits: 1s
needs: [bash, sleep]
runs:
  - steps:
      - prompt: Run it in the background.
        replies:
          - {call: Bash, input: {command: "until [ -e go ]; do sleep 0.05; done; echo finished", run_in_background: true}}
      - write: {go: ""}
        cue: <task-notification>
        await: turn
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
