about: The SDK is sent a prompt of white space alone.
runs:
  - steps:
      - prompt: Say hello.
      - prompt: "  "
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
