about: Tools give no output, bytes that are not text, an exit code and errors.
needs: [bash]
runs:
  - steps:
      - prompt: Try some odd things.
        replies:
          - {call: Bash, input: {command: "true"}}
          - {call: Bash, input: {command: "printf 'a\\000b\\377\\376c'"}}
          - {call: Bash, input: {command: exit 3}, may_fail: true}
          - {call: Read, input: {file_path: /probe/work/missing.txt}, may_fail: true}
          - {call: NoSuchTool, input: {text: hello}, may_fail: true}
          - {call: Read, input: {wrong: 1}, may_fail: true}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
