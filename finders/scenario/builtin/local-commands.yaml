about: The user types /context between two turns.
runs:
  - steps:
      - prompt: Say hello.
      - prompt: /context
      - prompt: Is there anything else?
        witness: [/context</command-name>]
  - steps:
      - prompt: Carry on from where we were.
