about: A tool of an MCP server is loaded and called.
mcp:
  demo: {instructions: Use the echo tool to repeat things., tools: [{name: echo}]}
runs:
  - steps:
      - await: mcp demo
      - prompt: Echo something.
        replies:
          - load: [mcp__demo__echo]
          - {call: mcp__demo__echo, input: {text: hello}}
      - prompt: Is there anything else?
  - steps:
      - await: mcp demo
      - prompt: Carry on from where we were.
