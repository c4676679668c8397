about: Skills, a hook and the memory file hold thousands of emoji, so that cutting them can split one.
needs: [sh, cat]
files:
  CLAUDE.md: "a{{3000 x 😀}}"
  .claude/skills/even/SKILL.md: "---\nname: even\ndescription: {{3000 x 😀}}\n---\nSmile.\n"
  .claude/skills/odd/SKILL.md: "---\nname: odd\ndescription: a{{3000 x 😀}}\n---\nSmile.\n"
  ~/even.txt: "{{20000 x 😀}}"
  ~/odd.txt: "a{{20000 x 😀}}"
settings:
  hooks:
    UserPromptSubmit: [{hooks: [{type: command, command: cat ~/even.txt}, {type: command, command: cat ~/odd.txt}]}]
runs:
  - steps:
      - prompt: Say hello.
        witness: [😀😀😀]
  - steps:
      - prompt: Carry on from where we were.
