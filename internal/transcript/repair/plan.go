package repair

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"time"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/readstate"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// Reasons for leaving a file as it is.
const (
	LeftRealChange = "real-change"
	LeftLastRecord = "ends-conversation"
	LeftParallel   = "parallel-order"
)

// File is what a repair does about one file that would be re-injected.
type File struct {
	readstate.Reinjection
	// Nulled and Postdated count the records whose timestamp is changed.
	Nulled    int `json:"nulled"`
	Postdated int `json:"postdated"`
	// Left says why the file will still be re-injected, if it will.
	Left string `json:"left,omitzero"`
}

// planner chooses timestamps until the model finds no false diff that it can stop.
type planner struct {
	*readstate.State
	transcript io.ReaderAt
	// besideChain lists, by response and in a resume's order, the results that are not on the chain.
	besideChain map[rows.ID][]*chain.ToolUse
	// waiting counts, by response, the calls that have no result yet.
	waiting map[rows.ID]int
	// sharing lists the results of the rare row that holds several.
	sharing map[int64][]*chain.ToolUse
	// endMessage is the last user or assistant row of the chain.
	endMessage table.Ref

	// changed holds the results with a new time, by the offset of their row.
	changed map[int64]*chain.ToolUse
	files   map[int32]*File
	// again asks for another walk, and failure ends the plan.
	again   bool
	failure error
}

func newPlanner(s *readstate.State, transcript io.ReaderAt) *planner {
	p := &planner{
		State: s, transcript: transcript, besideChain: map[rows.ID][]*chain.ToolUse{}, waiting: map[rows.ID]int{}, sharing: map[int64][]*chain.ToolUse{},
		changed: map[int64]*chain.ToolUse{}, files: map[int32]*File{}, endMessage: s.EndMessage(),
	}
	for at, use := range s.ToolUses.All() {
		if !s.OnChain(use.Node) {
			p.besideChain[use.Response] = append(p.besideChain[use.Response], use)
		}
		if at > 1 && s.ToolUses.At(at-1).ResultOffset == use.ResultOffset {
			p.sharing[use.ResultOffset] = append(p.sharing[use.ResultOffset], s.ToolUses.At(at-1), use)
		}
	}
	for _, results := range p.besideChain {
		slices.SortStableFunc(results, func(a, b *chain.ToolUse) int { return cmp.Compare(a.Time, b.Time) })
	}
	for _, call := range s.Unanswered {
		p.waiting[call.Response]++
	}
	return p
}

// plan returns the edits in file order, and the files by path.
func (p *planner) plan() ([]edit, []File, error) {
	// Nulling a file's records can uncover one that the walk has passed.
	p.again = true
	for p.again {
		p.again = false
		err := p.Walk(p.stop)
		err = cmp.Or(err, p.failure)
		if err != nil {
			return nil, nil, err
		}
	}
	var files []File
	for _, file := range p.files {
		files = append(files, *file)
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.File, b.File) })
	edits, err := p.edits()
	return edits, files, err
}

// stop tries to stop one report, and says whether that took the file's records out of the read state.
func (p *planner) stop(e readstate.Entry) (removed bool) {
	file := p.files[e.File]
	if file == nil {
		file = &File{Reinjection: e.Describe()}
		p.files[e.File] = file
	}
	switch {
	case e.Cause == readstate.ChangedOutside && file.Nulled == 0:
		file.Left = LeftRealChange
	case p.ends(e.ToolUse):
		file.Left = LeftLastRecord
	case p.sorted(e.ToolUse):
		moved := p.postdate(e, file)
		if !moved {
			file.Left = LeftParallel
		}
	default:
		for use := range p.Uses(e.File) {
			if use.HasTimestamp && use.Access != rows.Edit && !p.ends(use) && !p.sorted(use) {
				p.retime(use, 0)
				file.Nulled++
			}
		}
		p.again = true
		return true
	}
	return false
}

// ends reports whether any release might take a result for the end of the conversation.
func (p *planner) ends(use *chain.ToolUse) bool {
	return use.Node == p.endMessage || use.Node == p.LastMessage || use.Time >= p.LastMessageTime
}

// sorted reports whether a resume sorts this result among its siblings by
// timestamp, now or once the rest arrive. A null there makes the resume fail.
func (p *planner) sorted(use *chain.ToolUse) bool {
	return !p.OnChain(use.Node) && len(p.besideChain[use.Response])+p.waiting[use.Response] > 1
}

// postdate moves a result to just after its file's last change, so that the file
// is no longer the newer. The siblings that sort after it move too, to keep their order.
func (p *planner) postdate(e readstate.Entry, file *File) bool {
	moment := e.Modified + 1
	if moment >= p.LastMessageTime {
		return false
	}
	siblings := p.besideChain[e.Response]
	moved := slices.DeleteFunc(slices.Clone(siblings[slices.Index(siblings, e.ToolUse):]), func(use *chain.ToolUse) bool { return use.Time > moment })
	for i, use := range moved {
		// Equal timestamps are sorted in file order.
		if !use.HasTimestamp || p.ends(use) || i > 0 && use.ResultOffset < moved[i-1].ResultOffset {
			return false
		}
		found, err := p.Compare(use)
		p.failure = cmp.Or(p.failure, err)
		if found.Cause == readstate.ChangedOutside && found.Modified <= moment {
			return false // the new time would hide a real change from the model
		}
	}
	for _, use := range moved {
		if use.Time < moment {
			file.Postdated++
			p.retime(use, moment)
		}
	}
	return true
}

// retime gives a result's row a new time, or with 0, none.
func (p *planner) retime(use *chain.ToolUse, moment int64) {
	for _, result := range append(p.sharing[use.ResultOffset], use) {
		result.Time, result.HasTimestamp = moment, moment != 0
	}
	p.changed[use.ResultOffset] = use
}

func (p *planner) edits() ([]edit, error) {
	var edits []edit
	var lines rows.LineReader
	for _, offset := range slices.Sorted(maps.Keys(p.changed)) {
		line, err := lines.Read(p.transcript, offset)
		if err != nil {
			return nil, err
		}
		r, ok := rows.Parse(line)
		if !ok || !r.HasTimestamp() {
			return nil, errChanged
		}
		use, to := p.changed[offset], "null"
		if use.HasTimestamp {
			to = time.UnixMilli(use.Time).UTC().Format(`"2006-01-02T15:04:05.000Z"`)
		}
		edits = append(edits, edit{
			offset: offset + int64(r.TimestampAt),
			UUID:   rows.Unescape(r.UUIDText), Copy: int(use.Copies), From: string(r.Timestamp), To: to,
		})
	}
	return edits, nil
}
