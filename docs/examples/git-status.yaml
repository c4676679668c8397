id: git-status-on-resume
fault: Resuming in a repository where a file was added changes the system prompt, so the prompt cache is lost.
scenario:
  needs: [git]
  setup: git init -q && git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m Start
  runs:
    - steps:
        - prompt: Hello.
    - files: {new.txt: Added between the runs.}
      steps:
        - prompt: Carry on.
affected_when:
  break: {kind: system}
examples: {affected: [2.1.200], clear: [2.1.268]}
