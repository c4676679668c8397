about: An MCP server adds a tool in mid-conversation, and drops it again.
waits: 1s
mcp:
  demo:
    tools: [{name: toggle, toggles: extra}, {name: extra, hidden: true}]
runs:
  - steps:
      - await: mcp demo
      - prompt: Add the extra tool.
        replies:
          - load: [mcp__demo__toggle]
          - {call: mcp__demo__toggle, input: {text: add}}
        intended_without_tool_search: [tools]
      - await: mcp demo
      - prompt: Drop the extra tool.
        replies:
          - {call: mcp__demo__toggle, input: {text: drop}}
        witness: [mcp__demo__extra]
        intended_without_tool_search: [tools]
      - await: mcp demo
      - prompt: Is there anything else?
        intended_without_tool_search: [tools]
  - steps:
      - await: mcp demo
      - prompt: Carry on from where we were.
        intended_without_tool_search: [tools]
