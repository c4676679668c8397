about: With default connection settings, an MCP server takes five seconds to start, and a resume does not wait for it.
waits: 8s
settings: {enableAllProjectMcpServers: true}
mcp:
  late: {instructions: Use the echo tool to repeat things., tools: [{name: echo}], in_project: true, delay: 5s}
runs:
  - steps:
      - await: mcp late
      - prompt: Echo something.
        replies:
          - load: [mcp__late__echo]
          - {call: mcp__late__echo, input: {text: hello}}
  - steps:
      - prompt: Carry on from where we were.
