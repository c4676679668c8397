package old

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"unsafe"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
)

// Item is one entry of a list. Its strings can point into the release's bytes.
type Item struct {
	Name string `json:"name"`
	finders.Location
	Facts finders.Facts `json:"facts,omitempty"`
	// Text is the whole of a prompt.
	Text string `json:"text,omitempty"`
}

// Listing is one kind's list for one release.
type Listing struct {
	Kind  string
	Basis Basis
	// Unknown says why there is no list. It is empty if there is one.
	Unknown string
	Notes   []string
	// Unresolved counts the definitions whose names are only known at run time.
	Unresolved int
	Items      iter.Seq[Item]
}

// Inventory lists what one program holds. It is safe for concurrent use.
type Inventory struct {
	Program *finders.Program
	code    *jsnav.Resolver
	kinds   []Kind
	// anchors holds the literals that each of kinds picked.
	anchors func() ([][]jsnav.Node, error)
	entries func() ([]finders.Entry, error)
	remote  func() (remoteCalls, error)
	assets  func() ([]Item, error)
}

// NewInventory prepares to list some kinds. The resolver can be shared with other finders.
func NewInventory(code *jsnav.Resolver, kinds []Kind) *Inventory {
	in := &Inventory{Program: code.Program, code: code, kinds: kinds}
	in.anchors = sync.OnceValues(in.findAnchors)
	in.entries = sync.OnceValues(in.readEntries)
	in.remote = sync.OnceValues(in.findRemoteCalls)
	in.assets = sync.OnceValues(in.readAssets)
	return in
}

// Basis says what the program's lists are read from.
func (in *Inventory) Basis() Basis {
	if in.Program.HasSource() {
		return BasisSource
	}
	return BasisStrings
}

// List lists one of the inventory's kinds. It fails only if the release's file cannot be read any more.
func (in *Inventory) List(kind Kind) (Listing, error) {
	var (
		listing Listing
		err     error
	)
	switch {
	case kind.whole != nil:
		listing, err = kind.whole(in)
	case in.Program.HasSource():
		listing, err = in.readSource(kind)
	default:
		listing, err = in.spotInStrings(kind)
	}
	if errors.Is(err, parallel.ErrFileChanged) {
		return Listing{}, err
	}
	if err != nil {
		listing = Listing{Unknown: err.Error(), Items: slices.Values([]Item{})}
	} else if !in.ShowsAbsence() {
		listing.Notes = append(listing.Notes, "This build's format leaves out strings that the program only compares.")
	}
	listing.Kind, listing.Basis = kind.Name, in.Basis()
	return listing, nil
}

// ShowsAbsence reports whether a text that is not found is known not to be there.
func (in *Inventory) ShowsAbsence() bool {
	if in.Program.HasSource() {
		return true
	}
	tables, err := in.Program.Tables()
	return err == nil && tables.Complete
}

func (in *Inventory) readSource(kind Kind) (Listing, error) {
	anchors, err := in.anchorsOf(kind.Name)
	if err != nil {
		return Listing{}, err
	}
	var found tally
	if err := kind.read(in, anchors, &found); err != nil {
		return Listing{}, err
	}
	// Every release has some of every kind, so finding none means that the rule no longer fits.
	if len(found.entries) == 0 {
		return Listing{}, fmt.Errorf("nothing in the source has the shape by which %s are recognised", kind.About)
	}
	return found.listing(), nil
}

func (in *Inventory) spotInStrings(kind Kind) (Listing, error) {
	if kind.spot == nil {
		return Listing{}, fmt.Errorf("the build has no source, and its strings do not show which are %s", kind.About)
	}
	entries, err := in.entries()
	if err != nil {
		return Listing{}, err
	}
	var found tally
	for _, entry := range entries {
		for _, name := range kind.spot(entry.Text) {
			if item := found.addAt(name, entryLocation(entry)); kind.certain != nil && kind.certain(entry.Text) {
				item.note("declared", "yes")
			}
		}
	}
	if len(found.entries) == 0 {
		return Listing{}, fmt.Errorf("the build has no source, and none of its strings is spelled like %s", kind.About)
	}
	listing := found.listing()
	listing.Notes = append(listing.Notes, "The build has no source, so this list goes by spelling. "+kind.caveat)
	return listing, nil
}

// readEntries leaves out the coded list, which holds the minified spelling of callees.
func (in *Inventory) readEntries() ([]finders.Entry, error) {
	tables, err := tablesOf(in.Program)
	if err != nil {
		return nil, err
	}
	own := *tables
	own.Lists = slices.DeleteFunc(slices.Clone(tables.Lists), func(list finders.StringList) bool { return list.Name == finders.ListCoded })
	return slices.AppendSeq(make([]finders.Entry, 0, own.Slots()), own.Distinct()), nil
}

func entryLocation(entry finders.Entry) finders.Location {
	return finders.Location{Module: entry.List, Offset: entry.Index}
}

func (in *Inventory) anchorsOf(kind string) ([]jsnav.Node, error) {
	anchors, err := in.anchors()
	if err != nil {
		return nil, err
	}
	return anchors[slices.IndexFunc(in.kinds, func(k Kind) bool { return k.Name == kind })], nil
}

// findAnchors shows each short literal to every kind, so that the source is read once.
func (in *Inventory) findAnchors() ([][]jsnav.Node, error) {
	const shortest, longest = 3, 400
	type pick struct {
		kind    int
		literal jsnav.Node
	}
	picks, err := jsnav.Gather(in.code, func(m *jsnav.Module) (picks []pick) {
		// One kind at a time makes the call predictable, and a batch stays in cache.
		const batchSize = 256
		short := make([]jsindex.Literal, 0, batchSize)
		for batch := range slices.Chunk(m.Literals, batchSize) {
			short = slices.DeleteFunc(append(short[:0], batch...), func(literal jsindex.Literal) bool {
				length := int(literal.End-literal.Start) - len(`""`)
				return literal.Kind == jsindex.Regexp || length < shortest || length > longest || namesBundledFile(rawText(m, literal))
			})
			for i := range in.kinds {
				anchor := in.kinds[i].anchor
				for j := 0; anchor != nil && j < len(short); j++ {
					if anchor(rawText(m, short[j])) {
						picks = append(picks, pick{i, m.At(short[j].Range())})
					}
				}
			}
		}
		return picks
	})
	anchors := make([][]jsnav.Node, len(in.kinds))
	for _, pick := range picks {
		anchors[pick.kind] = append(anchors[pick.kind], pick.literal)
	}
	return anchors, err
}

// borrowed views bytes that nothing writes to as a string.
func borrowed(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// rawText returns what stands between a literal's delimiters.
func rawText(m *jsnav.Module, literal jsindex.Literal) string {
	return borrowed(m.Source[literal.Start+1 : literal.End-1])
}

// literalValue returns the text of a node that is one literal, with a mark for each slot.
func literalValue(literal jsnav.Node) string {
	token := literal.Module.Next(literal.Start)
	return borrowed(literal.Module.Value(jsindex.Literal{Start: int32(token.Start), End: int32(token.End), Kind: token.Kind()}))
}
