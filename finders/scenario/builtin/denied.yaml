about: The user denies a Write outside the workspace.
runs:
  - steps:
      - prompt: Write outside the project.
        deny: true
        replies:
          - {call: Write, input: {file_path: /probe/elsewhere.txt, content: hello}, may_fail: true}
        witness: [The user said no.]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
