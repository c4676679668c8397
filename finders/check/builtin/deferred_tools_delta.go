package builtin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/attachments"
	"ccassay/internal/conversation"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/messages"
	"ccassay/internal/source"
)

const deltaType = "deferred_tools_delta"

// DeferredToolsDelta is the ID of a check.
const DeferredToolsDelta = "deferred-tools-delta"

func deferredToolsDelta() check.Check {
	return check.Check{
		ID:         DeferredToolsDelta,
		Fault:      "Deferred tools are announced in a deferred_tools_delta attachment that is not saved. On resume it is missing from the start of the conversation, and every tool is announced again at the end.",
		Who:        "Those who resume a conversation with tool search on, in the CLI or the SDK, with an API key or OAuth. Where the facts name a gate, only accounts for which the server turns it on; a release cannot show which those are.",
		Cost:       "The first message changes, so each resume writes the whole history to the cache again, and the announcement is paid for again.",
		Workaround: "Move to a release that is clear, turn tool search off with ENABLE_TOOL_SEARCH=0, or set one of the off switches among the facts, which drop other attachments too. Other unsaved attachments have the same effect: see unsaved-attachments.",
		Read:       readDeferredToolsDelta,
		Scenarios:  []string{conversation.Scenario},
		Observe:    conversation.Observer(observeDeferredToolsDelta),
		Traces:     []string{deltaType, "tengu_glacier_2xr"},
	}
}

func readDeferredToolsDelta(b *query.Build, finding *finders.Finding) finders.Unknown {
	mentions, unknown := source.Literals(b, deltaType, nil)
	if unknown != "" {
		return unknown
	}
	if len(mentions) == 0 {
		return concludeWithoutDelta(b, finding)
	}
	registration, product, noProducer := findDeltaProducer(b, mentions)
	if noProducer != "" {
		finding.Add(finders.UnknownFact("produced", noProducer))
	} else {
		finding.Add(finders.BoolFact("produced", true))
		finding.Cite(source.Cite(b, "produces the delta", product.Around()))
		describeDeltaGuards(b, finding, registration, product)
	}
	rule, unknown := attachments.SavingRuleOf(b)
	if unknown != "" {
		return unknown
	}
	saved, unknown := rule.Saves(deltaType)
	if unknown != "" {
		return unknown
	}
	finding.Add(finders.BoolFact("saved", saved))
	finding.Cite(source.Cite(b, "decides what is saved", rule.Predicate.Node))
	if saved {
		finding.Conclude(finders.Clear, "The delta is saved in the transcript.")
		return ""
	}
	finding.Conclude(finders.Affected, "The delta is produced but not saved, so each resume announces the tools again.")
	return noProducer
}

// otherAttachments are the labels that releases had before any announced tools in an attachment.
const otherAttachments = `agent_mentions async_agents async_hook_responses at_mentioned_files background_remote_sessions background_shells background_tasks
	budget_usd changed_files checkpoints collab_notification critical_system_reminder date_change delegate_mode delegate_mode_exit
	diagnostics dynamic_skill ide_opened_file ide_selection learn_mode lsp_diagnostics mcp_resources memory nested_memory output_mode
	output_style plan_mode plan_mode_exit post_tool_hook_feedback queued_commands relevant_memories skill_listing team_context
	teammate_mailbox todo_reminders token_usage ultra_claude_md ultrathink_effort unified_tasks verify_plan_reminder`

// concludeWithoutDelta tells a release that has no delta from one that calls it something else.
// A missing name shows nothing, so each label must be known as another attachment.
func concludeWithoutDelta(b *query.Build, finding *finders.Finding) finders.Unknown {
	collector, unknown := attachments.CollectorOf(b)
	if unknown != "" {
		return unknown
	}
	for _, label := range slices.Sorted(maps.Keys(collector)) {
		if !slices.Contains(strings.Fields(otherAttachments), label) {
			return finders.Unknown("there is no " + deltaType + ", but " + label + " may have taken its place")
		}
	}
	finding.Add(finders.BoolFact("produced", false))
	finding.Cite(source.Cite(b, "the attachments that are collected", source.Expression(b, collector[attachments.ChangedFiles].Value).Around()))
	finding.Conclude(finders.Clear, "No such attachment is produced: each one that is collected is known as something else.")
	return ""
}

// findDeltaProducer returns the collector's call for the delta, and the type in the object that it leads to.
func findDeltaProducer(b *query.Build, mentions []jsnav.Node) (registration, product jsnav.Node, unknown finders.Unknown) {
	collector, unknown := attachments.CollectorOf(b)
	if unknown != "" {
		return registration, product, unknown
	}
	if call, ok := collector[deltaType]; ok {
		registration = source.Expression(b, call.Value)
	}
	for _, mention := range mentions {
		producer, ok := mention.Enclosing()
		if !ok || !registration.Found() || !mention.IsValueOf("type") {
			continue
		}
		for _, call := range registration.Calls() {
			if callee, _ := call.Callee.Function(); callee == producer {
				return registration, mention, ""
			}
		}
	}
	return registration, product, "the function that produces the delta was not found"
}

func describeDeltaGuards(b *query.Build, finding *finders.Finding, registration, product jsnav.Node) {
	ofCollector, unknown := registration.Guards()
	ofProducer, unreadable := product.Guards()
	if unknown != "" || unreadable != "" {
		finding.Add(finders.UnknownFact("gate", cmp.Or(unknown, unreadable)))
		return
	}
	guards := slices.Concat(ofCollector, ofProducer)
	evaluator := source.Evaluator()
	switches := evaluator.Switches(guards)
	if gate, guard := source.GateFacts(switches); gate == nil {
		finding.Add(finders.TextFact("gate", "none"))
	} else {
		finding.Add(gate...)
		finding.Cite(source.Cite(b, "asks the gate", source.CalleeOrSelf(guard.Condition)))
	}
	finding.Add(source.OffSwitches(evaluator.Switches(ofCollector)))

	const skipped = "skipped_when_non_interactive"
	fact := finders.BoolFact(skipped, false)
	interactive := jseval.Input{Kind: jseval.Interactive}
	evaluator.Given = map[jseval.Input]jseval.Value{interactive: jseval.Bool(false)}
	for _, guard := range guards {
		_, known := evaluator.Passes(guard)
		if !known && slices.ContainsFunc(evaluator.Read, func(r jseval.Reading) bool { return r.Input == interactive }) {
			fact = finders.UnknownFact(skipped, "a condition depends on it and on other state")
		}
	}
	if slices.ContainsFunc(switches, func(s jseval.Switch) bool { return s.Input == interactive && s.Off == jseval.Bool(false) }) {
		fact = finders.BoolFact(skipped, true)
	}
	finding.Add(fact)
}

func observeDeferredToolsDelta(c conversation.Resumed, finding *finders.Finding) finders.Unknown {
	saved := savedDeltas(c.Fresh.Transcript)
	sent, resent := announcements(c.Before), announcements(c.After)
	if saved == 0 && len(sent) == 0 {
		finding.Conclude(finders.Untested, "The run produced no delta, so whether one is saved cannot be observed.")
		return ""
	}
	if c.Fresh.Transcript == nil {
		finding.Add(finders.UnknownFact("saved_rows", "no transcript was found"))
	} else {
		finding.Add(finders.NumberFact("saved_rows", saved))
	}
	if len(sent) > 0 {
		finding.Add(conversation.ListFact("sent_fresh", sent), conversation.ListFact("sent_resumed", resent))
	}
	switch {
	case saved > 0 && (len(sent) == 0 || slices.Equal(sent, resent)):
		finding.Conclude(finders.Clear, "The delta of deferred tools was saved to the transcript.")
	case slices.Equal(sent, resent):
		return "the delta was sent in the same place after the resume, but no transcript row of a known form holds it"
	case saved > 0:
		finding.Conclude(finders.Affected, "The delta of deferred tools was saved, but the resumed conversation did not send it once, in its place.")
	default:
		finding.Conclude(finders.Affected, "The delta of deferred tools was not saved, so the resumed conversation did not send it in its place.")
	}
	return ""
}

// announcements returns the places where a request announces deferred tools.
func announcements(request messages.Request) []string {
	var places []string
	for _, block := range request.Messages {
		if strings.Contains(block.Text, messages.DeferredToolsHeading) {
			places = append(places, block.Place)
		}
	}
	return places
}

func savedDeltas(transcript []byte) int {
	count := 0
	for line := range bytes.Lines(transcript) {
		var row struct{ Attachment struct{ Type string } }
		if bytes.Contains(line, []byte(deltaType)) && json.Unmarshal(line, &row) == nil && row.Attachment.Type == deltaType {
			count++
		}
	}
	return count
}
