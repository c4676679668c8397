about: Before a resume, the project's memory file is edited, and a skill and an agent are added.
files:
  CLAUDE.md: The project's rule is to count in dozens.
  .claude/skills/greet/SKILL.md: "---\nname: greet\ndescription: Greets the user\n---\nSay hello warmly.\n"
  .claude/agents/checker.md: "---\nname: checker\ndescription: Checks the work\n---\nCheck everything twice.\n"
runs:
  - steps:
      - prompt: Tell me the rule.
        witness: [count in dozens]
      - prompt: Is there anything else?
  - files:
      CLAUDE.md: The project's rule is to count in pairs.
      .claude/skills/part/SKILL.md: "---\nname: part\ndescription: Takes leave of the user\n---\nSay goodbye.\n"
      .claude/agents/mender.md: "---\nname: mender\ndescription: Mends the work\n---\nMend what is broken.\n"
    steps:
      - prompt: Carry on from where we were.
        witness: [count in pairs]
