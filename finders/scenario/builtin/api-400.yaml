about: The API refuses every request of one turn with 400.
runs:
  - steps:
      - prompt: Say hello.
      - prompt: Ask what gets refused.
        replies:
          - {status: 400, always: true}
        # A release tries again with fewer options, in case one of them is the cause.
        intended: [tools, system, messages, setting]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
