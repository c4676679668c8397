package old

import (
	"errors"
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

func readStateRebuildCheck() Check {
	return Check{
		ID:         finders.CheckReadStateRebuild,
		Fault:      "The record of what each file held is rebuilt from the conversation's Read and Write calls, and Edit calls are ignored. The model's own edits then look like changes made by someone else, and are sent to it as diffs.",
		Who:        "Everyone who resumes a conversation in which a file was edited, in the CLI or the SDK, with an API key or OAuth. Where the rebuild runs every SDK turn, SDK users meet it on each turn without resuming.",
		Cost:       "A diff of each edited file is added to the request, and the model is told that the file was modified.",
		Workaround: "Move to a release that is clear, or run ccassay transcript repair on the conversation before resuming it.",
		read:       readReadStateRebuild,
		traces:     []string{"extractReadFilesFromMessages: skipping Edit", "readFileState"},
	}
}

func readReadStateRebuild(in *Inspection, d *draft) error {
	rebuild, err := findRebuild(in)
	if err != nil {
		return err
	}
	var tools []string
	for _, tool := range []string{"Read", "Write", "Edit"} {
		if test := rebuild.collected[tool]; test.Found() {
			tools = append(tools, tool)
			d.cite("collects "+tool, test)
		}
	}
	d.add(finders.ListFact("tools", tools))
	if err := describeRebuildCallers(d, rebuild.Function); err != nil {
		return err
	}
	switch {
	case slices.Contains(tools, "Edit"):
		d.conclude(finders.Clear, "The rebuild takes Edit into account.")
	case rebuild.doubt != nil:
		return rebuild.doubt
	default:
		d.conclude(finders.Affected, "The rebuild ignores Edit, so the model's own edits come back as changes to the file.")
	}
	return nil
}

// readStateRebuild is the function that pairs tool calls with their results and stores content with a timestamp.
type readStateRebuild struct {
	jsnav.Function
	// collected holds, for each tool, the test whose branch stores something.
	collected map[string]jsnav.Node
	// doubt is why Edit could be handled although it is not among them.
	doubt error
}

func findRebuild(in *Inspection) (readStateRebuild, error) {
	const reach = 12_000
	anchors, err := in.stringLiterals("tool_use", reach, "file_path", "timestamp:", "offset")
	if err != nil {
		return readStateRebuild{}, err
	}
	var found []readStateRebuild
	for _, f := range functionsAround(anchors) {
		if !hasString(f.Node, "tool_result") || !storesContentWithTimestamp(f) {
			continue
		}
		if rebuild := readRebuild(f); rebuild.collected["Read"].Found() {
			found = append(found, rebuild)
		}
	}
	if len(found) != 1 {
		return readStateRebuild{}, fmt.Errorf("%d functions look like the rebuild of the read state", len(found))
	}
	return found[0], nil
}

func storesContentWithTimestamp(f jsnav.Function) bool {
	return slices.ContainsFunc(f.Words("timestamp"), func(key jsnav.Node) bool {
		object := around(key)
		return object.Member("timestamp").Found() && object.Member("content").Found()
	})
}

func readRebuild(f jsnav.Function) readStateRebuild {
	rebuild := readStateRebuild{Function: f, collected: map[string]jsnav.Node{}}
	for _, operand := range toolNameOperands(f) {
		names, ok := operand.Texts()
		if name, isText := operand.Text(); isText {
			names, ok = []string{name}, true
		}
		test := around(operand)
		for test.Start > f.Start && f.Module.Previous(test.Start).Text != "if" && test.Bytes()[0] != '{' && around(test) != test {
			test = around(test)
		}
		branch := test.Statement()
		stores := test.Bytes()[0] == '(' && len(branch.Find(".set("))+len(branch.Find(".add(")) > 0
		for _, name := range names {
			if stores && f.Module.Previous(operand.Start).Text != "!==" {
				rebuild.collected[name] = f.Module.Node(f.Module.Previous(test.Start).Start, branch.End)
			} else if name == "Edit" {
				rebuild.doubt = errors.New("the rebuild names Edit, but what it does with it could not be followed")
			}
		}
		if !ok && f.Module.Previous(f.Module.Previous(operand.Start).Start).Text == "name" {
			rebuild.doubt = errors.New("the rebuild compares with a tool name that could not be resolved")
		}
	}
	return rebuild
}

// toolNameOperands returns the names and strings that a function compares with, or searches in or for.
func toolNameOperands(f jsnav.Function) []jsnav.Node {
	m := f.Module
	var operands []jsnav.Node
	var previous, earlier jsindex.Token
	for token := m.Next(int(f.Shape.Body)); token.Start < f.End; earlier, previous, token = previous, token, m.Next(token.End) {
		if token.Kind() != jsindex.Word && token.Kind() != jsindex.String || previous.Text == "." {
			continue
		}
		operand, next := m.At(token.Range), m.Next(token.End)
		member := m.Next(next.End)
		searched := next.Text == "." && (member.Text == "includes" || member.Text == "has")
		if next.Text == "." && !searched {
			operand.End = member.End
		}
		if searched || previous.Text == "===" || previous.Text == "!==" || previous.Text == "case" || next.Text == "===" ||
			previous.Text == "(" && (earlier.Text == "includes" || earlier.Text == "has") {
			operands = append(operands, operand)
		}
	}
	return operands
}

// describeRebuildCallers looks for the rebuild inside the context that the SDK makes for each turn.
func describeRebuildCallers(d *draft, rebuild jsnav.Function) error {
	const name = "every_sdk_turn"
	calls, err := rebuild.Callers()
	if err != nil {
		return err
	}
	if len(calls) == 0 {
		d.add(finders.UnknownFact(name, "no call of the rebuild was found"))
		return nil
	}
	perTurn := slices.IndexFunc(calls, func(call jsnav.Call) bool {
		return isValueOf(call.Node, "readFileState") && around(call.Node).Member("abortController").Found()
	})
	d.add(finders.BoolFact(name, perTurn >= 0))
	if perTurn >= 0 {
		call := calls[perTurn]
		d.cite("rebuilds for each turn's context", call.Module.Node(call.Module.Previous(call.Module.Previous(call.Start).Start).Start, call.End))
	}
	return nil
}
