about: Hooks add context at the start, at each prompt, and around each tool call.
needs: [bash]
files:
  notes.txt: "first line\nsecond line\n"
  # Each call prints another text, so that one which is rebuilt cannot pass for one which was kept.
  ~/hook.sh: |
    echo "{\"hookSpecificOutput\":{\"hookEventName\":\"$1\",\"additionalContext\":\"Context from $1, number $RANDOM$RANDOM.\"}}"
settings:
  hooks:
    SessionStart: [{hooks: [{type: command, command: bash ~/hook.sh SessionStart}]}]
    UserPromptSubmit: [{hooks: [{type: command, command: bash ~/hook.sh UserPromptSubmit}]}]
    PreToolUse: [{hooks: [{type: command, command: bash ~/hook.sh PreToolUse}]}]
    PostToolUse: [{hooks: [{type: command, command: bash ~/hook.sh PostToolUse}]}]
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - blocks:
              - {call: Read, input: {file_path: /probe/work/notes.txt}}
              - {call: Bash, input: {command: echo hello}}
        witness: [Context from SessionStart, Context from UserPromptSubmit, Context from PreToolUse, Context from PostToolUse]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
