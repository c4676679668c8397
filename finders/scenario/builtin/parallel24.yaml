about: One reply reads 24 files at once, which is more blocks than the API looks back over.
needs: [sh, seq]
setup: for n in $(seq 24); do echo "file $n" > $n.txt; done
runs:
  - steps:
      - prompt: Read all the files at once.
        replies:
          - {call: Read, input: {file_path: "/probe/work/{{n}}.txt"}, times: 24}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
