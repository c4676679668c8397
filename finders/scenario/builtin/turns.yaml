about: A file is written, read and edited, then comes a second turn, and a third after a resume.
runs:
  - steps:
      - prompt: Write a file and improve it.
        replies:
          - {call: Write, input: {file_path: /probe/work/draft.txt, content: "a rough draft\n"}}
          - {call: Read, input: {file_path: /probe/work/draft.txt}}
          - {call: Edit, input: {file_path: /probe/work/draft.txt, old_string: rough, new_string: fine}}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
