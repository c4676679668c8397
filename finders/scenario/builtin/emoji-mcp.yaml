about: An MCP server's instructions and descriptions are thousands of emoji, so that cutting them can split one.
mcp:
  demo:
    instructions: "a{{3000 x 😀}}"
    tools: [{name: even, description: "{{3000 x 😀}}"}, {name: odd, description: "a{{3000 x 😀}}"}]
runs:
  - steps:
      - await: mcp demo
      - prompt: Load the smiling tools.
        replies:
          - load: [mcp__demo__even, mcp__demo__odd]
        witness: [😀😀😀]
  - steps:
      - await: mcp demo
      - prompt: Carry on from where we were.
