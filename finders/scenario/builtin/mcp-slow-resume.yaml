about: An MCP server that was there from the start connects only after the first turn of a resume.
waits: 3s
env: {MCP_CONNECTION_NONBLOCKING: "true"}
settings: {enableAllProjectMcpServers: true}
mcp:
  late: {instructions: Use the echo tool to repeat things., tools: [{name: echo}], in_project: true}
runs:
  - steps:
      - await: mcp late
      - prompt: Echo something.
        replies:
          - load: [mcp__late__echo]
          - {call: mcp__late__echo, input: {text: hello}}
  - hold: [late]
    steps:
      - prompt: Carry on from where we were.
      - connect: late
      - prompt: Is there anything else?
