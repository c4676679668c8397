about: One reply reads three files at once.
needs: [sh]
setup: for n in 1 2 3; do echo "file $n" > $n.txt; done
runs:
  - steps:
      - prompt: Read three files at once.
        replies:
          - {call: Read, input: {file_path: "/probe/work/{{n}}.txt"}, times: 3}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
