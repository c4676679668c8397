about: In the second turn, the user interrupts a reply in its second block of thinking.
runs:
  - steps:
      - prompt: Say hello.
      - prompt: Think for a long time.
        replies:
          - {blocks: [{think: This thought is whole.}, {think: This thought never ends}], cut: stall}
        await: replies
      - interrupt: true
      - prompt: Is there anything else?
        intended: [messages]
  - steps:
      - prompt: Carry on from where we were.
