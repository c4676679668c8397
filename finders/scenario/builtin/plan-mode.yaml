about: The user turns plan mode on, and accepts the plan.
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Say hello.
      - mode: plan
      - prompt: Make a plan.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - load: [ExitPlanMode]
          - {call: ExitPlanMode, input: {}}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
