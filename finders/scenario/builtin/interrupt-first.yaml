about: The user interrupts the very first reply while it is thinking. The API's rule on system messages forces the tail to be rewritten.
runs:
  - steps:
      - prompt: Think for a long time.
        replies:
          - {think: This thought never ends, cut: stall}
        await: replies
      - interrupt: true
      - prompt: Is there anything else?
        intended: [messages]
  - steps:
      - prompt: Carry on from where we were.
