package transcript

import (
	"cmp"
	"io"
	"slices"
)

// trackedFiles is the most files that a rebuilt read state holds.
const trackedFiles = 100

// readState models what a release with the read-state-rebuild bug does on
// resume: it remembers each file as its latest dated Read or Write left it,
// ignoring Edits, and reports every difference from the disk.
type readState struct {
	*tree
	disk
	// paths are the distinct files, and pathOf maps a number in tree.files to one.
	paths  []string
	pathOf []int32
	// batches holds the responses with a result beside the chain, and whether they are on it themselves.
	batches map[ref]bool
	// byPath lists each file's exchanges in order.
	byPath [][]ref
}

// entry is a remembered file that differs from the disk.
type entry struct {
	*exchange
	path int32
	difference
}

func newReadState(t *tree, file io.ReaderAt, home string) *readState {
	s := &readState{tree: t, disk: disk{transcript: file, home: home, folder: unescape(t.cwd)}, batches: map[ref]bool{}}
	numbers := map[string]int32{}
	for _, written := range t.files {
		path := s.resolve(written)
		if _, known := numbers[path]; !known {
			numbers[path] = int32(len(s.paths))
			s.paths = append(s.paths, path)
		}
		s.pathOf = append(s.pathOf, numbers[path])
	}
	s.byPath = make([][]ref, len(s.paths))
	for at, x := range t.exchanges.all() {
		if x.tool != otherTool {
			s.byPath[s.pathOf[x.file]] = append(s.byPath[s.pathOf[x.file]], at)
		}
		if !s.chained(x) {
			s.batches[x.response] = false
		}
	}
	for _, n := range t.nodes.all() {
		if n.own == 0 || n.marks&onChain == 0 {
			continue
		}
		if _, has := s.batches[n.own]; has {
			s.batches[n.own] = true
		}
	}
	return s
}

func (s *readState) chained(x *exchange) bool { return s.nodes.at(x.node).marks&onChain != 0 }

// walk visits the entries that would be re-injected, newest first. A visitor
// that takes a record out of the rebuild returns true, and the walk then goes on
// to whichever older record or file takes its place.
//
// Of the results of parallel calls only one is on the chain. Later releases
// fetch the others back and earlier ones do not, so both readings are visited.
func (s *readState) walk(visit func(entry) (removed bool)) error {
	const beside, chained = 1, 2
	seen, held := make([]uint8, len(s.paths)), 0
	for at := s.exchanges.last; at > 0; at-- {
		x := s.exchanges.at(at)
		if !x.dated || x.tool != readTool && x.tool != writeTool {
			continue
		}
		path, reading := s.pathOf[x.file], uint8(beside)
		if s.chained(x) {
			reading = chained
		}
		if seen[path] >= reading || seen[path] == 0 && held == trackedFiles || reading == beside && !s.batches[x.response] {
			continue
		}
		found, err := s.compare(s.paths[path], x, s.editsAfter(path, at), s.turnTime)
		if err != nil {
			return err
		}
		if found.cause != "" && visit(entry{x, path, found}) {
			continue
		}
		if seen[path] == 0 {
			held++
		}
		seen[path] = reading
	}
	return nil
}

// editsAfter lists the conversation's own changes to a file that the rebuild overlooks.
func (s *readState) editsAfter(path int32, from ref) (edits []*exchange) {
	start, _ := slices.BinarySearch(s.byPath[path], from+1)
	for _, at := range s.byPath[path][start:] {
		if x := s.exchanges.at(at); !x.failed && x.tool != readTool {
			edits = append(edits, x)
		}
	}
	return edits
}

// reinjections lists each file once, by path.
func (s *readState) reinjections(name func(path string) string) ([]Reinjection, error) {
	var entries []entry
	err := s.walk(func(e entry) bool {
		entries = append(entries, e)
		return false
	})
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(s.paths[a.path], s.paths[b.path]) })
	var files []Reinjection
	for _, e := range slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path }) {
		files = append(files, e.describe(name(s.paths[e.path])))
	}
	return files, err
}

// Reinjection is a file that a resume would report as modified.
type Reinjection struct {
	File string `json:"file"`
	// Tool, Read or Write, made the record that the file is compared with.
	Tool string `json:"tool"`
	// Edits counts the conversation's own changes since that record.
	Edits int       `json:"edits"`
	Cause DiffCause `json:"cause"`
	// False is whether the report would tell the model nothing new.
	False bool `json:"false"`
}

func (e entry) describe(name string) Reinjection {
	described := Reinjection{File: name, Tool: "Read", Edits: e.edits, Cause: e.cause, False: e.cause != ChangedOutside}
	if e.tool == writeTool {
		described.Tool = "Write"
	}
	return described
}
