about: In print mode on the default model, a file is written, another is read, both are edited, and the conversation is resumed.
driver: print
unpinned: [model]
files:
  read.txt: "first line\nthe line before the edit\nlast line\n"
runs:
  - steps:
      - prompt: Please explain the build system of this repo
        replies:
          - {call: Write, input: {file_path: /probe/work/written.txt, content: "first line\nthe line before the edit\nlast line\n"}}
          - {call: Read, input: {file_path: /probe/work/read.txt}}
          # File times lag by up to 10 ms. Without the delay an edit could look no newer than the call before it.
          - call: Edit
            input: {file_path: /probe/work/written.txt, old_string: the line before the edit, new_string: the line after the edit}
            delay: 30ms
          - call: Edit
            input: {file_path: /probe/work/read.txt, old_string: the line before the edit, new_string: the line after the edit}
  # Only this prompt has the placeholder, so that a release that alters it is not also blamed for the prefix.
  - steps:
      - prompt: "Now tell me what the field in this log means: [cch=00000]"
