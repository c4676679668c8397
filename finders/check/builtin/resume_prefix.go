package builtin

import (
	"cmp"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// ResumePrefix is the ID of a check.
const ResumePrefix = "resume-prefix"

func resumePrefix() check.Check {
	return check.Check{
		ID: ResumePrefix,
		Fault: "A resumed conversation does not start with the text that was cached. Reading finds two known causes: attachments that are not saved, and a default model that " +
			"is restored without its [1m] suffix while the tools and the system prompt, which name the model, are built afresh. Running finds any cause, in any scenario that is played, and only running can clear it.",
		Who:        "Everyone who resumes a conversation, in the CLI (--resume, --continue) or the SDK, with an API key or OAuth, on any upstream. The lost [1m] affects those who leave the model at a default that has it.",
		Cost:       "The cached prefix ends at the break, which for the known causes is in the first message or the tools, so each resume writes the whole history to the cache again, at 1.25 or 2 times the input price.",
		Workaround: "Move to a release that check --probe finds clear. Until then, keep one process alive instead of resuming. For the lost [1m], name the model in every run, as in ANTHROPIC_MODEL='opus[1m]'. For attachments, see unsaved-attachments. For any other cause, see the scenario that the finding names.",
		Symptom:    true,
		Read:       readResumePrefix,
		Traces:     []string{"skill_listing", "CLAUDE_CODE_DISABLE_ATTACHMENTS", snapshotType},
		Scenarios:  resumeScenarios(),
		AllPlayed:  true,
		Observe:    observeResumePrefix,
	}
}

func readResumePrefix(b *query.Build, finding *finders.Finding) finders.Unknown {
	var causes, reasons []string
	var unknown finders.Unknown
	for _, cause := range []check.Check{{ID: UnsavedAttachments, Read: readUnsavedAttachments}, {ID: "lost-1m", Read: readLostLongContext}} {
		var found finders.Finding
		unread := cause.Read(b, &found)
		finding.Add(found.Facts...)
		if found.Verdict == finders.Affected {
			causes, reasons = append(causes, cause.ID), append(reasons, found.Reason)
			finding.Cite(found.Evidence...)
		}
		unknown = cmp.Or(unknown, unread)
	}
	if causes == nil && unknown != "" {
		return unknown
	}
	finding.Add(finders.ListFact("causes", causes))
	finding.Conclude(finders.Clear, "No known cause was read.")
	if causes != nil {
		finding.Conclude(finders.Affected, strings.Join(reasons, " "))
	}
	return ""
}

const longContext, snapshotType = "[1m]", "prompt_snapshot"

// readLostLongContext looks for a resume that takes the model from the transcript, where it is
// written without [1m], and puts the suffix back only for a model that the user has configured.
func readLostLongContext(b *query.Build, finding *finders.Finding) finders.Unknown {
	const reach = 2000
	suffixes, unknown := source.Literals(b, longContext, jsnav.Near(reach, "assistant", "isMeta"))
	var restorer jsnav.Function
	restored := false
	for _, suffix := range suffixes {
		f, _ := suffix.Enclosing()
		if suffix.Module.Previous(suffix.Start).Text == "+" && f.HasString("assistant") && len(f.Words("isMeta")) > 0 {
			restorer, restored = f, restored || !needsArgument(suffix)
		}
	}
	if !restorer.Found() || restored {
		return unknown
	}
	replayed, gate, unknown := replaysPrompt(b)
	if unknown != "" || replayed {
		return unknown
	}
	finding.Cite(source.Cite(b, "restores the model, with [1m] only if one is configured", restorer.Node), source.Cite(b, "leaves the saved prompt unused by default", gate))
	finding.Conclude(finders.Affected, "A resume restores the default model without its [1m], and builds the tools and the system prompt afresh.")
	return ""
}

// needsArgument reports whether code is known not to run when its function gets nothing but the messages.
func needsArgument(code jsnav.Node) bool {
	guards, _ := code.Guards()
	if len(guards) == 0 {
		return false
	}
	evaluator := source.Evaluator()
	evaluator.OmitArguments = true
	return evaluator.Stops(guards[len(guards)-1:])
}

// replaysPrompt reports whether a resume may send the saved system prompt and tools again by default.
// Where it is known not to, it returns the function that decides so, if there is one.
func replaysPrompt(b *query.Build) (bool, jsnav.Node, finders.Unknown) {
	mentions, unknown := source.Literals(b, snapshotType, nil)
	var decider jsnav.Node
	for _, mention := range mentions {
		if !mention.IsValueOf("type") {
			continue
		}
		guards, _ := mention.Guards()
		off := snapshotSwitchedOff(guards)
		if !off.Found() {
			return true, jsnav.Node{}, unknown
		}
		decider = off
	}
	return false, decider, unknown
}

// snapshotSwitchedOff returns the function among some guards that says no to a snapshot when it is given no options.
func snapshotSwitchedOff(guards []jsnav.Guard) jsnav.Node {
	for _, guard := range guards {
		for _, call := range guard.Condition.Calls() {
			decider, ok := call.Callee.Function()
			if !ok || len(decider.Words("systemPromptSnapshot")) == 0 {
				continue
			}
			evaluator := source.Evaluator()
			evaluator.AtStart = true
			if on, known := evaluator.Call(decider.Node, jseval.Object(nil)).Truth(); known && !on {
				return decider.Node
			}
		}
	}
	return jsnav.Node{}
}
