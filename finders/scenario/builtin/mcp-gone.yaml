about: A conversation that used an MCP tool is resumed without the server.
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
  - without: [demo]
    steps:
      - prompt: Carry on from where we were.
        intended_without_tool_search: [tools]
