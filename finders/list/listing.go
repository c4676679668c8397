package list

import (
	"iter"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/quote"
)

// Item is one entry of a list. Its strings can point into the release's bytes.
type Item struct {
	Name string `json:"name"`
	finders.Location
	Facts finders.Facts `json:"facts,omitempty"`
	// Text is the whole of a prompt.
	Text string `json:"text,omitempty"`
	// Definition is the object of a tool or a command, or the schema of a setting. It is nil for other kinds.
	Definition query.Value `json:"-"`
}

// Listing is one kind's list for one release.
type Listing struct {
	Kind  string
	Basis query.Basis
	// Unknown says why there is no list. It is empty if there is one.
	Unknown finders.Unknown
	Notes   []string
	// BySpelling is set where the code could not be read, so that the list holds whatever is spelled like an item.
	BySpelling bool
	// Unresolved counts the definitions whose names are only known at run time.
	Unresolved int
	Items      iter.Seq[Item]
}

// List lists the kind in one build.
func (k Kind) List(b *query.Build) Listing {
	listing := k.list(b)
	if listing.Unknown != "" {
		listing = Listing{Unknown: listing.Unknown, Items: slices.Values([]Item{})}
	} else if b.Incomplete() != "" {
		listing.Notes = append(listing.Notes, "This build's format leaves out strings that the program only compares.")
	}
	listing.Kind, listing.Basis = k.Name, b.Basis()
	return listing
}

func (k Kind) list(b *query.Build) Listing {
	if k.whole != nil {
		return k.whole(b)
	}
	code, unreadable := b.Code()
	if unreadable != "" {
		return k.bySpelling(b, unreadable)
	}
	var found tally
	unknown := k.read(b, code, &found)
	// Every release has some of every kind, so finding none means that the rule no longer fits.
	if unknown == "" && len(found.entries) == 0 {
		unknown = finders.Unknown("nothing in the code has the shape by which " + k.About + " are recognised")
	}
	switch {
	case unknown == "":
		return found.listing()
	case b.Basis() == query.BasisSource:
		return Listing{Unknown: unknown}
	}
	// The rule may no longer fit, or the compiler may write that code in a new way.
	return k.bySpelling(b, query.NoSource+", and "+unknown)
}

// bySpelling is the list of a build whose code cannot be read, for the reason given.
func (k Kind) bySpelling(b *query.Build, reason finders.Unknown) Listing {
	if k.spot == nil {
		return Listing{Unknown: reason + finders.Unknown("; its strings do not show which are "+k.About)}
	}
	var found tally
	if unknown := k.addSpotted(b, &found); unknown != "" {
		return Listing{Unknown: unknown}
	}
	if len(found.entries) == 0 {
		return Listing{Unknown: reason + finders.Unknown("; none of its strings is spelled like "+k.About)}
	}
	listing := found.listing()
	listing.BySpelling = true
	listing.Notes = append(listing.Notes, quote.Capitalised(string(reason))+". So this list goes by spelling. "+k.caveat)
	return listing
}

func (k Kind) addSpotted(b *query.Build, found *tally) finders.Unknown {
	spelled, unknown := b.Strings(func(text string) bool { return k.spot(text) != nil })
	for _, s := range spelled {
		for _, name := range k.spot(s.Text) {
			item := found.add(name, s.Location)
			if k.certain != nil && k.certain(s.Text) {
				item.note("declared", "yes")
			}
		}
	}
	return unknown
}

// spelledKind is a kind whose items are known by their spelling alone. mayHold rules out most strings quickly.
func spelledKind(name, about, caveat string, mayHold func(text string) bool, spot func(text string) []string) Kind {
	return Kind{Name: name, About: about, caveat: caveat, spot: spot, read: func(_ *query.Build, code query.Code, found *tally) finders.Unknown {
		literals, unknown := code.Literals(mayHold)
		for _, literal := range literals {
			for _, name := range spot(literal.Written()) {
				found.add(name, literal.Location())
			}
		}
		return unknown
	}}
}
