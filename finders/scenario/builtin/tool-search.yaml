about: Two deferred tools are loaded with tool search.
occasion: ['"name":"ToolSearch"']
runs:
  - steps:
      - prompt: Load two tools.
        replies:
          - load: [NotebookEdit, WebFetch]
        witness: [tool_reference]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
