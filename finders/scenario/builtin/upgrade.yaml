about: The baseline starts a conversation, and the release under test resumes it on the same model.
driver: print
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - baseline: true
    env: {ANTHROPIC_MODEL: opus}
    steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
  - env: {ANTHROPIC_MODEL: "{{model}}"}
    steps:
      # Another release has other words, which cost each conversation its cache once.
      - prompt: Carry on from where we were.
        intended: [tools, system, messages, setting]
