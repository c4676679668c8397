package finders

import "iter"

// Tables is what can be read exactly from a build that ships no source.
type Tables struct {
	// Format is the version of the compiled image.
	Format int
	// Lists holds the literals, the names, and the packed lists, in that order.
	Lists []StringList
	// Complete is false where the format leaves out strings that the program only compares.
	Complete bool
	// Arrays yields each constant array whose elements are all scalars or strings, as
	// JavaScript with no spaces: [4,7,20] or ["a","b"]. Given prefixes, it yields
	// only the arrays that begin with one, and much sooner.
	Arrays func(prefixes ...[]byte) iter.Seq[ConstantArray]
}

// The names of the string lists.
const (
	ListLiterals = "literals" // string values
	ListNames    = "names"    // property names, environment variable names, regular expressions
	ListCoded    = "coded"    // texts for error messages, mostly callee expressions
	ListInlined  = "inlined"  // strings that are only compared
)

// StringList is a list of spans of one pool of characters. Lists can share a
// pool, and spans can overlap or repeat.
type StringList struct {
	Name  string
	Pool  []byte
	Spans []Span
}

// Span is the bytes of one string. An empty span is an unused slot.
type Span struct {
	Start, End uint32
	Encoding   Encoding
}

// ConstantArray is one entry of a compiled build's array table.
type ConstantArray struct {
	// Index is the array's place in the table.
	Index int
	// Text is valid until the next array is yielded.
	Text []byte
}

// Text returns entry i as UTF-8. It can point into the pool.
func (l *StringList) Text(i int) []byte {
	span := l.Spans[i]
	return span.Encoding.Decode(l.Pool[span.Start:span.End])
}

// Entry is one string of a compiled build.
type Entry struct {
	List  string
	Index int
	// Text is UTF-8, and can point into the release's mapping.
	Text string
}

// Slots counts the entries of all lists, repeats and unused slots included.
func (t *Tables) Slots() (total int) {
	for _, list := range t.Lists {
		total += len(list.Spans)
	}
	return total
}

// Slot finds an entry by its number through all lists. Past the last, it returns nil and how far past.
func (t *Tables) Slot(number int) (*StringList, int) {
	for i := range t.Lists {
		if number < len(t.Lists[i].Spans) {
			return &t.Lists[i], number
		}
		number -= len(t.Lists[i].Spans)
	}
	return nil, number
}
