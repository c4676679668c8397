about: The release is killed while a command runs, and the conversation is resumed.
needs: [bash, sleep]
runs:
  - steps:
      - prompt: Say hello.
      - prompt: Run the slow command.
        replies:
          - {call: Bash, input: {command: ": > started; bash -c 'sleep 50'"}, may_fail: true}
        await: file started
      - kill: true
  - steps:
      - prompt: Carry on from where we were.
