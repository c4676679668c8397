about: A Stop hook makes the model go on, once.
needs: [sh]
settings:
  hooks:
    Stop: [{hooks: [{type: command, command: "[ -e ~/stopped ] && exit 0; : > ~/stopped; echo 'The hook wants more.' >&2; exit 2"}]}]
runs:
  - steps:
      - prompt: Finish the job.
        replies:
          - say: It is finished.
          - say: Now it is finished.
        witness: [The hook wants more.]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
