about: Two turns in the terminal interface, and a third after a resume there.
waits: 6s
runs:
  - driver: terminal
    steps:
      - prompt: Write a file and improve it.
        replies:
          - {call: Write, input: {file_path: /probe/work/draft.txt, content: "a rough draft\n"}}
          - {call: Read, input: {file_path: /probe/work/draft.txt}}
          - {call: Edit, input: {file_path: /probe/work/draft.txt, old_string: rough, new_string: fine}}
      - prompt: Is there anything else?
  - driver: terminal
    steps:
      - prompt: Carry on from where we were.
