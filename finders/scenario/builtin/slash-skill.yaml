about: A slash command of the project is typed, with an argument.
files:
  .claude/commands/hi.md: Give a warm welcome to $ARGUMENTS.
runs:
  - steps:
      - prompt: /hi Bob
        cue: Give a warm welcome
        witness: [Give a warm welcome to Bob]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
