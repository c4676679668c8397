about: The user changes the model between two turns.
runs:
  - steps:
      - prompt: Say hello.
      - model: sonnet
      - prompt: Is there anything else?
        intended: [model]
      - prompt: And now?
