about: In a git repository a turn writes and edits, so the status differs when the conversation is resumed.
needs: [sh, git]
files:
  notes.txt: "first line\nsecond line\n"
setup: |
  git init -q --template= .
  git add notes.txt
  git -c user.name=Probe -c user.email=probe@example.com commit -q -m 'Start the notes'
runs:
  - steps:
      - prompt: Write a file and improve my notes.
        replies:
          - {call: Write, input: {file_path: /probe/work/draft.txt, content: "a rough draft\n"}}
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
          - {call: Edit, input: {file_path: /probe/work/notes.txt, old_string: second, new_string: last}}
        witness: [Start the notes]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
