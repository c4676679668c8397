about: A file is read and the conversation is resumed, with Amazon Bedrock as the provider.
provider: bedrock
files:
  notes.txt: "first line\nsecond line\n"
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {file_path: /probe/work/notes.txt}}
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
