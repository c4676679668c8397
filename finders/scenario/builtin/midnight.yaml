about: The date has changed when the conversation is resumed.
runs:
  - env: {TZ: Etc/GMT+12}
    steps:
      - prompt: Say hello.
      - prompt: Is there anything else?
  - env: {TZ: Pacific/Kiritimati}
    steps:
      - prompt: Carry on from where we were.
        witness_new: '20\d\d-\d\d-\d\d'
