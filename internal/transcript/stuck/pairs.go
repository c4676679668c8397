package stuck

import (
	"cmp"
	"maps"
	"slices"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// toolBlock is a tool call or a tool result.
type toolBlock struct {
	id   rows.ID
	node table.Ref
	kind rows.BlockKind
}

func (b *toolBlock) isCall() bool { return b.kind == rows.Call || b.kind == rows.ServerCall }

func (b *toolBlock) byServer() bool { return b.kind == rows.ServerCall || b.kind == rows.ServerResult }

// reportUnpaired pairs the loaded calls and results. The API wants each result
// in the message that follows its call, so one that comes after a later response is no answer.
func reportUnpaired(blocks *table.List[toolBlock], tree *chain.Tree, report func(Problem)) {
	if blocks.Last() == 0 {
		return
	}
	// A pair has one key. Rows can be written out of order, so either half may come first.
	type key struct{ call, response rows.ID }
	waiting := map[key]*toolBlock{}
	var unpaired []*toolBlock
	responses := nearestResponses(tree)
	for _, b := range blocks.All() {
		if !tree.Loaded(b.node) {
			continue
		}
		k := key{call: b.id}
		if !b.byServer() { // a server tool's result can come in a later response
			k.response = responses[b.node]
		}
		other := waiting[k]
		switch {
		case other == nil:
			waiting[k] = b
		case other.isCall() != b.isCall():
			delete(waiting, k)
		default:
			unpaired = append(unpaired, b)
		}
	}
	unpaired = slices.AppendSeq(unpaired, maps.Values(waiting))
	slices.SortFunc(unpaired, func(a, b *toolBlock) int { return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(a.kind, b.kind)) })
	running := tree.RunningResponse()
	for _, b := range unpaired {
		n := tree.Nodes.At(b.node)
		problem := Problem{Line: int(n.Line), Kind: ResultWithoutCall, ServerTool: b.byServer()}
		if b.isCall() {
			problem.Kind, problem.AtEnd = CallWithoutResult, n.Response == running
		}
		report(problem)
	}
}

// nearestResponses finds, for each row, the response that it is part of or that is nearest above it.
func nearestResponses(tree *chain.Tree) []rows.ID {
	responses := make([]rows.ID, tree.Nodes.Last()+1)
	for at, n := range tree.Nodes.All() {
		responses[at] = n.Response
	}
	// The second pass serves the rows that were written before their parent.
	for range 2 {
		for at, n := range tree.Nodes.All() {
			responses[at] = cmp.Or(responses[at], responses[n.Parent])
		}
	}
	return responses
}
