about: A reply stops at the limit on output, and the release asks for the rest.
runs:
  - steps:
      - prompt: Write a long essay.
        replies:
          - {say: The essay begins and, stop: max_tokens}
          - say: here it ends.
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
