package builtin

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/conversation"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// ReadStateRebuild is the ID of a check.
const ReadStateRebuild = "read-state-rebuild"

func readStateRebuild() check.Check {
	return check.Check{
		ID:         ReadStateRebuild,
		Fault:      "The record of what each file held is rebuilt from the conversation's Read and Write calls, and Edit calls are ignored. The model's own edits then look like changes made by someone else, and are sent to it as diffs.",
		Who:        "Everyone who resumes a conversation in which a file was edited, in the CLI or the SDK, with an API key or OAuth. Where the rebuild runs every SDK turn, SDK users meet it on each turn without resuming.",
		Cost:       "A diff of each edited file is added to the request, and the model is told that the file was modified.",
		Workaround: "Move to a release that is clear, or run ccassay transcript repair on the conversation before resuming it.",
		Read:       readReadStateRebuild,
		Scenarios:  []string{conversation.Scenario},
		Observe:    conversation.Observer(observeReadStateRebuild),
		Traces:     []string{"extractReadFilesFromMessages: skipping Edit", "readFileState"},
	}
}

func readReadStateRebuild(b *query.Build, finding *finders.Finding) finders.Unknown {
	rebuild, unknown := findRebuild(b)
	if unknown != "" {
		return unknown
	}
	var tools []string
	for _, tool := range fileTools() {
		if note := rebuild.collected[tool]; note.Found() {
			tools = append(tools, tool)
			finding.Cite(source.Cite(b, "collects "+tool, note))
		}
	}
	finding.Add(finders.ListFact("tools", tools))
	if unknown := describeRebuildCallers(b, finding, rebuild.Function); unknown != "" {
		return unknown
	}
	switch {
	case slices.Contains(tools, "Edit"):
		finding.Conclude(finders.Clear, "The rebuild takes Edit into account.")
	case rebuild.doubt != "":
		return rebuild.doubt
	default:
		finding.Conclude(finders.Affected, "The rebuild ignores Edit, so the model's own edits come back as changes to the file.")
	}
	return ""
}

// stateRebuild is the function that pairs tool calls with their results and stores content with a timestamp.
type stateRebuild struct {
	jsnav.Function
	// collected holds, for each tool, the call that notes its file for the store.
	collected map[string]jsnav.Node
	// doubt is why Edit could be handled although it is not among them.
	doubt finders.Unknown
}

func findRebuild(b *query.Build) (stateRebuild, finders.Unknown) {
	const reach = 12_000
	anchors, unknown := source.Literals(b, "tool_use", jsnav.Near(reach, "file_path", "timestamp:", "offset"))
	if unknown != "" {
		return stateRebuild{}, unknown
	}
	var found []stateRebuild
	for _, f := range jsnav.FunctionsAround(anchors) {
		if !f.HasString("tool_result") {
			continue
		}
		if rebuild := readRebuild(f); rebuild.collected["Read"].Found() {
			found = append(found, rebuild)
		}
	}
	if len(found) != 1 {
		return stateRebuild{}, finders.Unknown(fmt.Sprintf("%d functions look like the rebuild of the read state", len(found)))
	}
	return found[0], ""
}

// readRebuild evaluates, for each tool, the conditions on the way to each call that notes a file.
func readRebuild(f jsnav.Function) stateRebuild {
	rebuild := stateRebuild{Function: f, collected: map[string]jsnav.Node{}}
	for _, note := range notesForStore(f) {
		guards, _ := note.Guards() // without them, no tool is known to be stopped
		if !stopsTool(guards, "a tool of another name") {
			rebuild.doubt = "the rebuild notes files under a condition that could not be followed"
			continue
		}
		for _, tool := range fileTools() {
			if !stopsTool(guards, tool) {
				rebuild.collected[tool] = note.Node
			}
		}
	}
	return rebuild
}

func fileTools() []string { return []string{"Read", "Write", "Edit"} }

// stopsTool reports whether some guard is known to turn away a call of a tool.
func stopsTool(guards []jsnav.Guard, tool string) bool {
	evaluator := source.Evaluator()
	evaluator.Members = map[string]jseval.Value{"name": jseval.Text(tool)}
	return evaluator.Stops(guards)
}

// notesForStore returns the calls of notes.set(id, file), for each map of notes from which
// the function takes the path that it stores, as in state.set(path, {content, timestamp}).
func notesForStore(f jsnav.Function) []jsnav.Call {
	var maps []jsnav.Node
	for _, store := range f.Calls() {
		entry := store.Argument(1).Resolve()
		if !entry.Member("content").Found() || !entry.Member("timestamp").Found() {
			continue
		}
		path := store.Argument(0).Resolve()
		if holder, _, isMember := path.Property(); isMember {
			path = holder.Resolve()
		}
		lookup, _ := path.Call()
		if notes, method, _ := lookup.Callee.Property(); method == "get" {
			maps = append(maps, notes)
		}
	}
	return slices.DeleteFunc(f.Calls(), func(call jsnav.Call) bool {
		holder, method, _ := call.Callee.Property()
		return method != "set" || !slices.ContainsFunc(maps, holder.SameVariable)
	})
}

// describeRebuildCallers looks for the rebuild inside the context that the SDK makes for each turn.
func describeRebuildCallers(b *query.Build, finding *finders.Finding, rebuild jsnav.Function) finders.Unknown {
	const name = "every_sdk_turn"
	calls, unknown := rebuild.Callers()
	if unknown != "" {
		return unknown
	}
	if len(calls) == 0 {
		finding.Add(finders.UnknownFact(name, "no call of the rebuild was found"))
		return ""
	}
	perTurn := slices.IndexFunc(calls, func(call jsnav.Call) bool {
		return call.IsValueOf("readFileState") && call.Node.Around().Member("abortController").Found()
	})
	finding.Add(finders.BoolFact(name, perTurn >= 0))
	if perTurn >= 0 {
		call := calls[perTurn]
		finding.Cite(source.Cite(b, "rebuilds for each turn's context", call.Module.Node(call.Module.Previous(call.Module.Previous(call.Start).Start).Start, call.End)))
	}
	return ""
}

func observeReadStateRebuild(c conversation.Resumed, finding *finders.Finding) finders.Unknown {
	if unknown := c.WhyEditsFailed(); unknown != "" {
		return unknown
	}
	var reported []string
	for _, file := range conversation.EditedFiles() {
		if notices := c.After.ModifiedNotices("/" + file); len(notices) > 0 {
			reported = append(reported, file)
			finding.Evidence = []finders.Evidence{{Note: "a notice in the resumed request", Excerpt: conversation.Brief(notices[0])}}
		}
	}
	if len(reported) > 0 {
		finding.Add(finders.ListFact("reported_files", reported))
		finding.Conclude(finders.Affected, "After the resume, the release told the model that files which only it had edited were modified by someone else.")
		return ""
	}
	// A notice in new words must not pass for no notice.
	for _, block := range conversation.NewestTurn(c.After) {
		if slices.ContainsFunc(append(conversation.EditedFiles(), conversation.EditedLine), func(sign string) bool { return strings.Contains(block.Text, sign) }) {
			finding.Cite(finders.Evidence{Note: block.Place + " of the resumed request", Excerpt: conversation.Brief(block.Text)})
			return "after the resume, the release mentioned an edited file in words that are not a known notice"
		}
	}
	if len(c.After.ToolResults()) < conversation.ScriptedCalls {
		return "the resumed request lacks some of the tool calls, so there was less to rebuild from"
	}
	finding.Add(finders.ListFact("reported_files", nil))
	finding.Conclude(finders.Clear, "After the resume, the release reported neither of its own two edits as a modification.")
	return ""
}
