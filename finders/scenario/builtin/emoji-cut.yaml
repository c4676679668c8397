about: Commands print thousands of emoji, so that cutting their output or their error can split one.
needs: [bash, cat]
# An emoji is two code units, so one of each pair of texts is cut in the middle of one.
files:
  even.txt: "{{20000 x 😀}}"
  odd.txt: "a{{20000 x 😀}}"
runs:
  - steps:
      - prompt: Print the smiles.
        replies:
          - {call: Bash, input: {command: cat even.txt}}
          - {call: Bash, input: {command: cat odd.txt}}
          - {call: Bash, input: {command: cat even.txt; exit 1}, may_fail: true}
          - {call: Bash, input: {command: cat odd.txt; exit 1}, may_fail: true}
        witness: [😀😀😀]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
