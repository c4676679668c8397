about: Hooks add context around each of three parallel tool calls.
needs: [bash]
files:
  1.txt: "one\n"
  2.txt: "two\n"
  3.txt: "three\n"
  ~/hook.sh: |
    echo "{\"hookSpecificOutput\":{\"hookEventName\":\"$1\",\"additionalContext\":\"Context from $1, number $RANDOM$RANDOM.\"}}"
settings:
  hooks:
    PreToolUse: [{hooks: [{type: command, command: bash ~/hook.sh PreToolUse}]}]
    PostToolUse: [{hooks: [{type: command, command: bash ~/hook.sh PostToolUse}]}]
runs:
  - steps:
      - prompt: Read three files at once.
        replies:
          - {call: Read, input: {file_path: "/probe/work/{{n}}.txt"}, times: 3}
        witness: [Context from PreToolUse, Context from PostToolUse]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
