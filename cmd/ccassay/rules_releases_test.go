//go:build releases

package main

import (
	"testing"

	"github.com/tidwall/gjson"

	"ccassay/finders/check/rules"
	"ccassay/internal/testkit/buntest"
)

func TestEveryBuiltinRuleBearsOutItsExamples(t *testing.T) {
	newRealSession(t).expect(0, append([]string{"rules", "test", "--probe", "../../docs/examples/git-status.yaml"}, rules.Names()...)...)
}

func TestRulesOnRealReleases(t *testing.T) {
	const file = `
id: defined
fault: The sentence is in the release.
affected_when: {text: For actions that are hard to reverse}
examples: {affected: [2.1.337, 2.1.358]}
---
id: sent
fault: The sentence is sent.
affected_when: {request: {path: system, contains: For actions that are hard to reverse}}
examples: {affected: [2.1.337], clear: [2.1.358]}
---
id: code-gone
fault: No block goes without a cache scope.
affected_when: {not: {text: "cacheScope:null"}}
examples: {clear: [2.1.337], unknown: [2.1.358]}
---
id: switch-gone
fault: The switch is gone.
affected_when: {not: {item: {kind: env, name: USE_API_CONTEXT_MANAGEMENT}}}
examples: {clear: [2.1.337], affected: [2.1.358]}
---
id: one-function
fault: One function asks both the variable and the gate.
affected_when: {function: [ENABLE_PROMPT_CACHING_1H, tengu_prompt_cache_1h_config]}
examples: {affected: [2.1.84, 2.1.200], clear: [2.1.337]}
`
	got := newRealSession(t).run("rules", "test", buntest.WriteFile(t, t.TempDir(), "rules.yaml", []byte(file)), "--probe", "--format", "json")
	if got.code != 0 {
		t.Error(gjson.Get(got.stdout, "examples.#.[check,release,expected,finding.verdict,finding.reason]").Raw, got.stderr)
	}
}
