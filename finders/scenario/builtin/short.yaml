about: One prompt and one Read in print mode, with every choice left to the release.
driver: print
unpinned: [model, tool-search]
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
