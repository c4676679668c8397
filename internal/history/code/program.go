// Package code says which functions were added, removed and changed between two
// releases. It pairs them across renamed names and moved chunks.
package code

import (
	"ccassay/finders"
	"ccassay/finders/query"
)

// Program is a release as units that use each other.
type Program struct {
	build *query.Build
	units []unit
	form  form
}

func (p *Program) isCompiled() bool { return p.build.Basis() != query.BasisSource }

// unit is a function or, in source, anything else that a module declares or does at its top level.
type unit struct {
	// shape and wiring are those of a jsdiff.Digest.
	shape, wiring uint64
	// uses indexes units, in the order of first use. It holds none for a name that no unit defines.
	uses []int32
	// bare marks a variable without a value, which is only there to be used.
	bare bool
}

const none = -1

// form is what differs between source and a compiled image. Its methods take indexes of units.
type form interface {
	location(u int) finders.Location
	// features returns a unit's strings, properties and constants, as jsdiff.Features spells them.
	features(u int) []string
	// text returns a unit as the release has it, and layOut as a person reads it.
	text(u int) string
	layOut(u int) string
	// diff returns the hunks by which a unit differs from one of an older program in the same form.
	diff(u int, older form, old int) string
	// holders returns the units that use the string at a location.
	holders(at finders.Location) []int
	// start returns the unit that a value is written in, whether it holds the value's location, and what the value uses.
	start(value query.Value) (u int, contains func(finders.Location) bool, uses []int32)
}

// Read cuts a build into units. Programs compare only if they were read with the same Masking.
func Read(b *query.Build, masking Masking) (*Program, finders.Unknown) {
	if b.Basis() == query.BasisSource {
		return readSource(b, masking)
	}
	return readImage(b, masking)
}
