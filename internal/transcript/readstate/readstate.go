// Package readstate models a release that has the read-state-rebuild fault.
//
// Claude Code remembers each file as the model last saw it, so that it can
// report outside changes. On resume it rebuilds that read state from the
// transcript. A release with the fault takes each file from its record, the
// latest whole Read or Write, overlooks the Edits since, and so sends the model
// a diff of its own work. Such a file is said to be re-injected.
package readstate

import (
	"cmp"
	"io"
	"iter"
	"slices"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// TrackedFiles is the most files that a rebuilt read state holds.
const TrackedFiles = 100

// State is the read state that a resume would rebuild from a closed tree.
type State struct {
	*chain.Tree
	disk
	// files are the distinct resolved paths, and fileOf maps each of Tree.Paths to one.
	files  []string
	fileOf []int32
	// usesOf lists each file's tool uses in order.
	usesOf [][]table.Ref
}

// Entry is a remembered file that differs from the disk.
type Entry struct {
	// ToolUse is the file's record.
	*chain.ToolUse
	Difference
	// File is the same number for every spelling of a path.
	File int32
	path string
}

// New needs the transcript to read records from, and the user's folder for paths that start with ~.
func New(t *chain.Tree, transcript io.ReaderAt, home string) *State {
	s := &State{Tree: t, disk: disk{transcript: transcript, home: home, folder: rows.Unescape(t.CWD)}}
	numbers := map[string]int32{}
	for _, written := range t.Paths {
		path := s.resolve(written)
		if _, known := numbers[path]; !known {
			numbers[path] = int32(len(s.files))
			s.files = append(s.files, path)
		}
		s.fileOf = append(s.fileOf, numbers[path])
	}
	s.usesOf = make([][]table.Ref, len(s.files))
	for at, use := range t.ToolUses.All() {
		if use.Access != rows.NoAccess {
			file := s.fileOf[use.Path]
			s.usesOf[file] = append(s.usesOf[file], at)
		}
	}
	return s
}

func isRecord(use *chain.ToolUse) bool {
	return use.Access == rows.WholeRead || use.Access == rows.WholeWrite
}

// Walk visits the entries that would be re-injected, newest first. A visitor
// that takes a record out of the rebuild returns true, and the walk then goes on
// to whichever older record or file takes its place.
//
// Of the results of parallel calls only one is on the chain. Later releases
// fetch the others back and earlier ones do not, so both readings are visited.
func (s *State) Walk(visit func(Entry) (removed bool)) error {
	const unseen, besideChain, onChain = 0, 1, 2
	seen, held := make([]uint8, len(s.files)), 0
	for at := s.ToolUses.Last(); at > 0; at-- {
		use := s.ToolUses.At(at)
		if !use.HasTimestamp || !isRecord(use) {
			continue
		}
		file, place := s.fileOf[use.Path], uint8(besideChain)
		if s.OnChain(use.Node) {
			place = onChain
		}
		full := seen[file] == unseen && held == TrackedFiles
		if seen[file] >= place || full || !s.Loaded(use.Node) {
			continue
		}
		found, err := s.Compare(use)
		if err != nil {
			return err
		}
		if found.Cause != "" {
			removed := visit(Entry{use, found, file, s.files[file]})
			if removed {
				continue
			}
		}
		if seen[file] == unseen {
			held++
		}
		seen[file] = place
	}
	return nil
}

// Uses yields every tool use of a file, in order.
func (s *State) Uses(file int32) iter.Seq[*chain.ToolUse] {
	return func(yield func(*chain.ToolUse) bool) {
		for _, at := range s.usesOf[file] {
			if !yield(s.ToolUses.At(at)) {
				return
			}
		}
	}
}

// Compare says how the file on disk differs from a record. Any other tool use gives no difference.
func (s *State) Compare(record *chain.ToolUse) (Difference, error) {
	if !isRecord(record) {
		return Difference{}, nil
	}
	file := s.fileOf[record.Path]
	var edits []*chain.ToolUse
	for _, at := range slices.Backward(s.usesOf[file]) {
		use := s.ToolUses.At(at)
		if use == record {
			break
		}
		if !use.Failed && use.Access != rows.WholeRead {
			edits = append(edits, use)
		}
	}
	slices.Reverse(edits)
	return s.compare(s.files[file], record, edits, s.LastMessageTime)
}

// Reinjections lists each file that would be re-injected once, by path.
func (s *State) Reinjections() ([]Reinjection, error) {
	var files []Reinjection
	err := s.Walk(func(e Entry) bool {
		files = append(files, e.Describe())
		return false
	})
	slices.SortStableFunc(files, func(a, b Reinjection) int { return cmp.Compare(a.File, b.File) })
	return slices.CompactFunc(files, func(a, b Reinjection) bool { return a.File == b.File }), err
}

// Reinjection is a file that a resume would report as modified.
type Reinjection struct {
	File string `json:"file"`
	// Tool, Read or Write, made the record that the file is compared with.
	Tool string `json:"tool"`
	// Edits counts the conversation's own changes since that record.
	Edits int   `json:"edits"`
	Cause Cause `json:"cause"`
	// False is whether the report would tell the model nothing new.
	False bool `json:"false"`
}

// Describe returns the entry as users see it.
func (e Entry) Describe() Reinjection {
	described := Reinjection{File: e.path, Tool: "Read", Edits: e.Edits, Cause: e.Cause, False: e.Cause != ChangedOutside}
	if e.Access == rows.WholeWrite {
		described.Tool = "Write"
	}
	return described
}
