about: The user interrupts a running command.
needs: [bash, sleep]
runs:
  - steps:
      - prompt: Run the slow command.
        replies:
          - {call: Bash, input: {command: ": > started; bash -c 'sleep 50'"}, may_fail: true}
        await: file started
      - interrupt: true
      - prompt: Is there anything else?
        witness: [interrupted]
  - steps:
      - prompt: Carry on from where we were.
