about: An MCP server connects only after the first turn.
waits: 3s
env: {MCP_CONNECTION_NONBLOCKING: "true"}
settings: {enableAllProjectMcpServers: true}
mcp:
  late: {instructions: Use the echo tool to repeat things., tools: [{name: echo}], in_project: true}
runs:
  - hold: [late]
    steps:
      - prompt: Begin without the server.
      - connect: late
      - prompt: Echo something.
        replies:
          - load: [mcp__late__echo]
          - {call: mcp__late__echo, input: {text: hello}}
        witness_new: mcp__late__echo
        intended_without_tool_search: [tools]
  - steps:
      - await: mcp late
      - prompt: Carry on from where we were.
