// Package query is the one way to ask a build what it holds, whether it ships
// source or a compiled image: its strings, its functions, and the objects and
// calls in which they are used. Any answer can be unknown.
package query

import (
	"fmt"
	"path"
	"reflect"
	"strconv"
	"sync"

	"ccassay/finders"
	"ccassay/internal/quote"
)

// Build answers questions about one program. It is safe for concurrent use, and
// does no work until it is asked. Its answers can point into the program's bytes.
type Build struct {
	*finders.Program

	// shared holds a *sharedResult for each type of result.
	shared sync.Map
}

// New prepares to ask about a program.
func New(p *finders.Program) *Build { return &Build{Program: p} }

// Basis says what was searched or counted. Counts on different bases cannot be compared.
type Basis string

// The bases.
const (
	BasisSource   Basis = "source"   // occurrences in the JavaScript
	BasisStrings  Basis = "strings"  // a compiled build's distinct strings and constant arrays that hold a match
	BasisAssets   Basis = "assets"   // occurrences in the decoded text assets
	BasisBytecode Basis = "bytecode" // occurrences in the bytecode and its tables
	BasisRuntime  Basis = "runtime"  // occurrences in the native code outside the payload
	BasisFile     Basis = "file"     // occurrences in the raw bytes
)

// Basis is the form in which the build holds its program.
func (b *Build) Basis() Basis {
	if b.HasSource() {
		return BasisSource
	}
	return BasisStrings
}

// NoSource is the reason for any answer that only source can give.
const NoSource finders.Unknown = "the build has no source"

// Incomplete says why the build cannot show that a text is absent, if it cannot.
func (b *Build) Incomplete() finders.Unknown {
	if b.HasSource() {
		return ""
	}
	tables, unknown := b.tables()
	if unknown == "" && !tables.Complete {
		return NoSource + finders.Unknown(fmt.Sprintf(", and image format %d does not list every string", tables.Format))
	}
	return unknown
}

func (b *Build) tables() (*finders.Tables, finders.Unknown) {
	tables, err := b.Tables()
	if err != nil {
		return nil, NoSource + finders.Unknown(", and its strings cannot be read: "+err.Error())
	}
	return tables, ""
}

type sharedResult[T any] struct{ get func() (T, finders.Unknown) }

// Shared works out a result once for each build, so that several questions can
// use it. Results are told apart by their type, so give each a type of its own.
func Shared[T any](b *Build, compute func(*Build) (T, finders.Unknown)) (T, finders.Unknown) {
	key := reflect.TypeFor[T]()
	known, ok := b.shared.Load(key)
	if !ok {
		known, _ = b.shared.LoadOrStore(key, &sharedResult[T]{sync.OnceValues(func() (T, finders.Unknown) { return compute(b) })})
	}
	return known.(*sharedResult[T]).get()
}

// ShowCommand is the command that shows a location again.
func (b *Build) ShowCommand(at finders.Location) string {
	return quote.Command("show", "--at", path.Base(at.Module)+":"+strconv.Itoa(at.Offset), b.Argument)
}

// Cite makes evidence of a piece of the program's text that starts at a location.
func (b *Build) Cite(note string, at finders.Location, text string) finders.Evidence {
	const longest = 240
	return finders.Evidence{Note: note, Location: at, Excerpt: quote.Shorten(text, longest), Command: b.ShowCommand(at)}
}
