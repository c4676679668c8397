about: Twelve turns each run a command, which is long enough for reminders to be added.
needs: [bash]
runs:
  - steps:
      - {prompt: Do job 1., replies: [{call: Bash, input: {command: echo 1}}]}
      - {prompt: Do job 2., replies: [{call: Bash, input: {command: echo 2}}]}
      - {prompt: Do job 3., replies: [{call: Bash, input: {command: echo 3}}]}
      - {prompt: Do job 4., replies: [{call: Bash, input: {command: echo 4}}]}
      - {prompt: Do job 5., replies: [{call: Bash, input: {command: echo 5}}]}
      - {prompt: Do job 6., replies: [{call: Bash, input: {command: echo 6}}]}
      - {prompt: Do job 7., replies: [{call: Bash, input: {command: echo 7}}]}
      - {prompt: Do job 8., replies: [{call: Bash, input: {command: echo 8}}]}
      - {prompt: Do job 9., replies: [{call: Bash, input: {command: echo 9}}]}
      - {prompt: Do job 10., replies: [{call: Bash, input: {command: echo 10}}]}
      - {prompt: Do job 11., replies: [{call: Bash, input: {command: echo 11}}]}
      - {prompt: Do job 12., replies: [{call: Bash, input: {command: echo 12}}]}
  - steps:
      - prompt: Carry on from where we were.
