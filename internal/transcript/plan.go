package transcript

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"
)

// Reasons for leaving a file as it is.
const (
	LeftRealChange = "real-change"
	LeftLastRecord = "ends-conversation"
	LeftParallel   = "parallel-order"
)

// RepairedFile is what a repair does about one file that would be re-injected.
type RepairedFile struct {
	Reinjection
	// Nulled and Postdated count the records whose timestamp is changed.
	Nulled    int `json:"nulled"`
	Postdated int `json:"postdated"`
	// Left says why the file will still be re-injected, if it will.
	Left string `json:"left,omitzero"`
}

// planner chooses timestamps until the model finds no false diff that it can stop.
type planner struct {
	*readState
	// besideChain lists, by response and in a resume's order, the results that are not on the chain.
	besideChain map[ref][]*exchange
	waiting     map[ref]int
	// sharing lists the results of the rare row that holds several.
	sharing map[int64][]*exchange
	endTurn ref

	changed map[int64]*exchange
	files   map[int32]*RepairedFile
	again   bool
	failure error
}

func newPlanner(s *readState) *planner {
	p := &planner{
		readState: s, besideChain: map[ref][]*exchange{}, waiting: map[ref]int{}, sharing: map[int64][]*exchange{},
		changed: map[int64]*exchange{}, files: map[int32]*RepairedFile{}, endTurn: s.end,
	}
	for at, x := range s.exchanges.all() {
		if !s.chained(x) {
			p.besideChain[x.response] = append(p.besideChain[x.response], x)
		}
		if at > 1 && s.exchanges.at(at-1).resultOffset == x.resultOffset {
			p.sharing[x.resultOffset] = append(p.sharing[x.resultOffset], s.exchanges.at(at-1), x)
		}
	}
	for _, results := range p.besideChain {
		slices.SortStableFunc(results, func(a, b *exchange) int { return cmp.Compare(a.time, b.time) })
	}
	for _, call := range s.unanswered {
		p.waiting[call.response]++
	}
	for steps := s.nodes.last; steps > 0 && p.endTurn != 0 && s.nodes.at(p.endTurn).marks&isTurn == 0; steps-- {
		p.endTurn = s.nodes.at(p.endTurn).parent
	}
	return p
}

// plan returns the edits in file order, and the files by path.
func (p *planner) plan() ([]edit, []RepairedFile, error) {
	// Nulling a file's records can uncover one that the walk has passed.
	for p.again = true; p.again; {
		p.again = false
		if err := cmp.Or(p.walk(p.stop), p.failure); err != nil {
			return nil, nil, err
		}
	}
	var files []RepairedFile
	for _, file := range p.files {
		files = append(files, *file)
	}
	slices.SortFunc(files, func(a, b RepairedFile) int { return cmp.Compare(a.File, b.File) })
	edits, err := p.edits()
	return edits, files, err
}

func (p *planner) stop(e entry) (removed bool) {
	file := p.files[e.path]
	if file == nil {
		file = &RepairedFile{Reinjection: e.describe(p.paths[e.path])}
		p.files[e.path] = file
	}
	switch {
	case e.cause == ChangedOutside && file.Nulled == 0:
		file.Left = LeftRealChange
	case p.ends(e.exchange):
		file.Left = LeftLastRecord
	case p.sorted(e.exchange):
		if !p.postdate(e, file) {
			file.Left = LeftParallel
		}
	default:
		for _, at := range p.byPath[e.path] {
			if x := p.exchanges.at(at); x.dated && x.tool != editTool && !p.ends(x) && !p.sorted(x) {
				p.retime(x, 0)
				file.Nulled++
			}
		}
		p.again = true
		return true
	}
	return false
}

// ends reports whether any release might take a result for the end of the conversation.
func (p *planner) ends(x *exchange) bool {
	return x.node == p.endTurn || x.node == p.lastTurn || x.time >= p.turnTime
}

// sorted reports whether a resume sorts this result among its siblings by
// timestamp, now or once the rest arrive. A null there makes the resume fail.
func (p *planner) sorted(x *exchange) bool {
	return !p.chained(x) && len(p.besideChain[x.response])+p.waiting[x.response] > 1
}

// postdate moves a result to just after its file's last change, so that the file
// is no longer the newer. The siblings that sort after it move too, to keep their order.
func (p *planner) postdate(e entry, file *RepairedFile) bool {
	moment := e.modified + 1
	if moment >= p.turnTime {
		return false
	}
	siblings := p.besideChain[e.response]
	moved := slices.DeleteFunc(slices.Clone(siblings[slices.Index(siblings, e.exchange):]), func(x *exchange) bool { return x.time > moment })
	for i, x := range moved {
		// Equal timestamps are sorted in file order.
		if !x.dated || p.ends(x) || i > 0 && x.resultOffset < moved[i-1].resultOffset || p.wouldHideChange(x, moment) {
			return false
		}
	}
	for _, x := range moved {
		if x.time < moment {
			file.Postdated++
			p.retime(x, moment)
		}
	}
	return true
}

func (p *planner) wouldHideChange(x *exchange, moment int64) bool {
	if x.tool != readTool && x.tool != writeTool {
		return false
	}
	path := p.pathOf[x.file]
	at := p.byPath[path][slices.IndexFunc(p.byPath[path], func(at ref) bool { return p.exchanges.at(at) == x })]
	found, err := p.compare(p.paths[path], x, p.editsAfter(path, at), p.turnTime)
	p.failure = cmp.Or(p.failure, err)
	return found.cause == ChangedOutside && found.modified <= moment
}

// retime gives a result's row a new time, or with 0, none.
func (p *planner) retime(x *exchange, moment int64) {
	for _, result := range append(p.sharing[x.resultOffset], x) {
		result.time, result.dated = moment, moment != 0
	}
	p.changed[x.resultOffset] = x
}

func (p *planner) edits() ([]edit, error) {
	var edits []edit
	parser := rowParser{seed: maphash.MakeSeed()}
	for _, offset := range slices.Sorted(maps.Keys(p.changed)) {
		var r row
		line, err := p.lines.read(p.transcript, offset)
		if err != nil {
			return nil, err
		}
		if !parser.parse(line, &r) || !truthy(r.stamp) {
			return nil, errChanged
		}
		x, to := p.changed[offset], "null"
		if x.dated {
			to = time.UnixMilli(x.time).UTC().Format(`"2006-01-02T15:04:05.000Z"`)
		}
		edits = append(edits, edit{
			offset: offset + int64(r.stampAt),
			UUID:   gjson.GetBytes(line, "uuid").Str, Copy: int(x.copies), From: string(r.stamp), To: to,
		})
	}
	return edits, nil
}
