about: Tools give results that are too large to keep whole, one by one and nine at once.
needs: [bash, seq]
files:
  long.txt: "{{900 x a line of fifty bytes, give or take one or two...\n}}"
runs:
  - steps:
      - prompt: Produce a lot of output.
        replies:
          - {call: Bash, input: {command: seq 1 60000}}
          - {call: Read, input: {file_path: /probe/work/long.txt}}
          - {call: Bash, input: {command: "seq {{n}}0000 {{n}}4300"}, times: 9}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
