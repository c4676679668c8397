package transcript

import "bytes"

// node is a row of the conversation's tree.
type node struct {
	uuid   id
	parent ref
	// own is the response of an assistant row.
	own      ref
	response ref
	// copies counts the rows that had this uuid before the latest one.
	copies uint16
	since  event
	marks  mark
}

type mark uint8

const (
	isTurn  mark = 1 << iota // a user or assistant row
	onChain                  // an ancestor of the row that ends the conversation
)

// exchange is a tool call and, once it has come, its result.
type exchange struct {
	callOffset, resultOffset int64
	// time is the result's.
	time     int64
	response ref
	node     ref
	// file indexes tree.files, if tool is not otherTool.
	file                   int32
	callIndex, resultIndex uint16
	copies                 uint16
	tool                   tool
	// dated is whether the result's timestamp is truthy.
	dated, failed bool
}

// link is a reference to a row that had not been seen when it was made.
type link struct {
	from    ref
	to      id
	line    int32
	logical bool
}

// tree is one conversation file, reduced to what a resume depends on.
type tree struct {
	ledger       *ledger
	conversation int32

	nodes      list[node]
	byUUID     index
	unresolved []link

	exchanges  list[exchange]
	unanswered map[id]exchange
	fileNumber map[string]int32
	files      []string
	cwd        []byte

	// end is the newest row, which a resume takes for the end of the conversation.
	end, lastTurn      ref
	endTime, turnTime  int64
	keptHead, keptTail id
	// promptOffset is the place of the first prompt since the latest compaction, or -1.
	promptOffset int64

	// latest stands in for the lineage of a row whose parent is lost.
	latest  lineage
	session id
	exited  bool
}

// restart empties the tree for the next file, keeping its memory.
func (t *tree) restart(conversation int32) {
	*t = tree{
		ledger: t.ledger, conversation: conversation, promptOffset: -1,
		nodes: list[node]{pages: t.nodes.pages}, exchanges: list[exchange]{pages: t.exchanges.pages},
		byUUID: t.byUUID.emptied(), unanswered: map[id]exchange{}, fileNumber: map[string]int32{},
	}
}

func (t *tree) find(uuid id) ref {
	if t.nodes.last > 0 && t.nodes.at(t.nodes.last).uuid == uuid {
		return t.nodes.last
	}
	return t.byUUID.find(uuid, func(r ref) bool { return t.nodes.at(r).uuid == uuid })
}

// add reports whether the row is new, rather than a copy of an earlier one.
func (t *tree) add(r *row) bool {
	if r.kind < userRow || r.uuid == 0 {
		t.exited = t.exited || r.kind == lastPromptRow
		if r.metered {
			t.latest = t.below(t.latest, t.ledger.enter(r, t.conversation, t.latest))
		}
		return true
	}
	n := node{uuid: r.uuid}
	above := t.above(r, &n)
	if r.kind == assistantRow || r.metered {
		if entry := t.ledger.enter(r, t.conversation, above); r.kind != auxiliaryRow {
			n.own, above = entry, t.below(above, entry)
		}
	}
	n.response, n.since, t.latest = above.response, above.since, above
	if r.kind != auxiliaryRow {
		n.marks = isTurn
	}
	at := t.find(r.uuid)
	if at == 0 {
		at = t.nodes.add(n)
		t.byUUID.add(r.uuid, at)
	} else {
		n.copies = t.nodes.at(at).copies + 1
		*t.nodes.at(at) = n
	}
	if r.parent != 0 && n.parent == 0 {
		t.unresolved = append(t.unresolved, link{from: at, to: r.parent, line: r.line})
	}
	if !r.sidechain {
		t.advance(r, at)
		t.addBlocks(r, at)
	}
	return n.copies == 0
}

func (t *tree) below(above lineage, entry ref) lineage {
	if t.ledger.responses.at(entry).billed {
		return lineage{response: entry}
	}
	return above
}

// above links a node to its parent, and returns the lineage that it inherits.
func (t *tree) above(r *row, n *node) (above lineage) {
	var from ref
	if r.parent != 0 {
		n.parent = t.find(r.parent)
		from = n.parent
	} else if r.logicalParent != 0 {
		if from = t.find(r.logicalParent); from == 0 {
			t.unresolved = append(t.unresolved, link{to: r.logicalParent, line: r.line, logical: true})
		}
	}
	if from != 0 {
		above = lineage{t.nodes.at(from).response, t.nodes.at(from).since}
	} else if r.parent != 0 || r.boundary {
		above = t.latest
	}
	if r.boundary {
		above.since |= compacted
	}
	// No row records a resume, but a process writes last-prompt as it exits.
	prompt := r.kind == userRow && len(r.blocks) == 0
	if r.resumeHook || t.exited && prompt || r.session != t.session && r.session != 0 && t.session != 0 {
		above.since |= resumed
	}
	t.session, t.exited = r.session, t.exited && r.kind == auxiliaryRow
	return above
}

// advance follows the end of the main conversation.
func (t *tree) advance(r *row, at ref) {
	if r.time > t.endTime || t.endTime == 0 {
		t.end, t.endTime = at, r.time
	}
	if r.kind != auxiliaryRow {
		t.lastTurn, t.turnTime = at, max(t.turnTime, r.time)
	}
	if r.boundary {
		t.keptHead, t.keptTail, t.promptOffset = r.keptHead, r.keptTail, -1
	}
	if t.promptOffset < 0 && r.kind == userRow && !r.meta {
		t.promptOffset = r.offset
	}
	if len(r.cwd) > 0 && t.cwd == nil {
		t.cwd = bytes.Clone(r.cwd)
	}
}

func (t *tree) addBlocks(r *row, at ref) {
	for i := range r.blocks {
		b := &r.blocks[i]
		if r.kind == assistantRow && !b.isResult {
			call := exchange{callOffset: r.offset, callIndex: b.index, response: t.nodes.at(at).own, tool: b.tool}
			if b.tool != otherTool {
				call.file = t.numberFile(b.path)
			}
			t.unanswered[b.call] = call
			continue
		}
		x, called := t.unanswered[b.call]
		if !called || r.kind != userRow || !b.isResult {
			continue
		}
		delete(t.unanswered, b.call)
		x.resultOffset, x.resultIndex, x.node, x.copies = r.offset, b.index, at, t.nodes.at(at).copies
		x.time, x.dated, x.failed = r.time, truthy(r.stamp), b.failed
		if x.tool == readTool && !b.plainText {
			x.tool = otherTool
		}
		t.exchanges.add(x)
	}
}

func (t *tree) numberFile(escaped []byte) int32 {
	number, known := t.fileNumber[string(escaped)]
	if !known {
		number = int32(len(t.files))
		t.files = append(t.files, unescape(escaped))
		t.fileNumber[string(escaped)] = number
	}
	return number
}

// close resolves links to later rows, marks the chain that a resume loads, and returns the broken links.
func (t *tree) close() (broken []BrokenLink) {
	for _, link := range t.unresolved {
		switch to := t.find(link.to); {
		case to == 0 && link.logical:
			broken = append(broken, BrokenLink{Line: int(link.line), Field: "logicalParentUuid"})
		case to == 0:
			broken = append(broken, BrokenLink{Line: int(link.line), Field: "parentUuid"})
		case !link.logical:
			t.nodes.at(link.from).parent = to
		}
	}
	t.markChain(t.end)
	if t.keptTail != 0 {
		t.markChain(t.find(t.keptTail))
	}
	return broken
}

func (t *tree) markChain(from ref) {
	for from != 0 {
		n := t.nodes.at(from)
		if n.marks&onChain != 0 {
			return
		}
		if n.marks |= onChain; n.uuid == t.keptHead {
			return
		}
		from = n.parent
	}
}
