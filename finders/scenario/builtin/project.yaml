about: A project has memory files, a skill and an agent. The skill is used, and a file is read in a folder with its own memory.
files:
  CLAUDE.md: The project's rule is to count in dozens.
  sub/CLAUDE.md: This folder's rule is to count in scores.
  sub/inner.txt: "inside\n"
  .claude/skills/greet/SKILL.md: "---\nname: greet\ndescription: Greets the user\n---\nSay hello warmly.\n"
  .claude/agents/checker.md: "---\nname: checker\ndescription: Checks the work\n---\nCheck everything twice.\n"
runs:
  - steps:
      - prompt: Greet me and look inside.
        replies:
          # Some releases load no skill of the project's here. The memory files are then all that is tested.
          - {call: Skill, input: {skill: greet}, may_fail: true}
          - {call: Read, input: {file_path: /probe/work/sub/inner.txt}}
        witness: [count in dozens, count in scores]
      - prompt: Is there anything else?
  - steps:
      - prompt: Carry on from where we were.
