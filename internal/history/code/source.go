package code

import (
	"cmp"
	"slices"
	"sort"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsdiff"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/js/jsprint"
	"ccassay/internal/parallel"
	"ccassay/internal/source"
)

// sourceForm is the units of JavaScript, in the order of their modules and offsets.
type sourceForm struct {
	build    *query.Build
	resolver *jsnav.Resolver
	masking  Masking
	nodes    []jsnav.Node
	// lookUps finds the top-level names of each module, and definers the unit that gives a declaration its value.
	lookUps  []func(name string) (jsnav.Definition, bool)
	definers map[jsdiff.Declaration]int32
}

// part is a unit before it is digested.
type part struct {
	jsnav.Node
	defines jsdiff.Declaration
}

func readSource(b *query.Build, masking Masking) (*Program, finders.Unknown) {
	resolver, _ := source.Of(b)
	s := &sourceForm{build: b, resolver: resolver, masking: masking, lookUps: make([]func(string) (jsnav.Definition, bool), len(b.Modules))}
	parts, unknown := jsnav.Gather(resolver, s.cut)
	if unknown != "" {
		return nil, unknown
	}
	p := &Program{build: b, form: s, units: make([]unit, len(parts))}
	s.nodes, s.definers = make([]jsnav.Node, len(parts)), make(map[jsdiff.Declaration]int32, len(parts))
	// A batch is some of one module's units, so that a bundle too is digested on every processor.
	const batchBytes = 2 << 20
	var batches []int
	for i, next := range parts {
		s.nodes[i], p.units[i].bare = next.Node, next.IsName()
		if _, defined := s.definers[next.defines]; !defined && next.defines != (jsdiff.Declaration{}) {
			s.definers[next.defines] = int32(i)
		}
		if i == 0 || next.Module != parts[i-1].Module || next.Start-parts[batches[len(batches)-1]].Start > batchBytes {
			batches = append(batches, i)
		}
	}
	batches = append(batches, len(parts))
	parallel.Each(len(batches)-1, func(n int) {
		digester := s.digester(s.nodes[batches[n]].Module)
		var uses []int32
		for i := batches[n]; i < batches[n+1]; i++ {
			digest := digester.Digest(s.nodes[i].Range)
			first := len(uses)
			uses = s.appendUnits(uses, digest.Uses)
			p.units[i].shape, p.units[i].wiring, p.units[i].uses = digest.Shape, digest.Wiring, uses[first:]
		}
	})
	return p, ""
}

// cut leaves out the declaration of a variable that gets its value later at the top level.
func (s *sourceForm) cut(m *jsnav.Module) []part {
	levels, lookUp := m.TopLevels()
	s.lookUps[m.Number] = lookUp
	assigned := map[string]bool{}
	for _, level := range levels {
		if !level.IsName() {
			assigned[level.Name] = true
		}
	}
	parts := make([]part, 0, len(levels))
	for _, level := range levels {
		if !level.IsName() || !assigned[level.Name] {
			d, _ := lookUp(level.Name)
			parts = append(parts, part{level.Node, jsdiff.DeclarationOf(d.Name)})
		}
	}
	return parts
}

func (s *sourceForm) digester(m *jsnav.Module) *jsdiff.Digester {
	return jsdiff.NewDigester(m, s.lookUps[m.Number], s.masking.Apply, s.masking.seed)
}

func (s *sourceForm) appendUnits(units []int32, names []jsdiff.Declaration) []int32 {
	for _, name := range names {
		u, ok := s.definers[name]
		if !ok {
			u = none
		}
		units = append(units, u)
	}
	return units
}

func (s *sourceForm) location(u int) finders.Location { return s.nodes[u].Location() }
func (s *sourceForm) features(u int) []string         { return jsdiff.Features(s.nodes[u], s.masking.Apply) }
func (s *sourceForm) text(u int) string               { return bytescan.String(s.nodes[u].Bytes()) }

func (s *sourceForm) layOut(u int) string {
	return jsprint.Part(s.nodes[u].Module.Index, s.nodes[u].Range)
}

func (s *sourceForm) piece(u int) *jsdiff.Piece {
	return jsdiff.Code(s.nodes[u], false, s.masking.Apply)
}

func (s *sourceForm) diff(u int, older form, old int) string {
	const largest = 512 << 10 // comparing takes some hundred bytes of memory for each byte
	if max(len(s.text(u)), len(older.text(old))) > largest {
		return "@@ over 512 KiB, and so not compared line by line @@\n"
	}
	hunks, err := jsdiff.PairNames(older.(*sourceForm).piece(old), s.piece(u)).Diff()
	if err != nil {
		return "the two could not be set side by side: " + err.Error()
	}
	return hunks
}

func (s *sourceForm) holders(at finders.Location) []int {
	m, ok := s.resolver.Named(at.Module)
	if !ok {
		return nil
	}
	u := sort.Search(len(s.nodes), func(i int) bool {
		return cmp.Or(s.nodes[i].Module.Number-m.Number, s.nodes[i].Start-at.Offset) > 0
	}) - 1
	if u < 0 || s.nodes[u].Module != m || !s.nodes[u].Contains(at.Offset) {
		return nil
	}
	return []int{u}
}

func (s *sourceForm) start(value query.Value) (int, func(finders.Location) bool, []int32) {
	node, holders := source.Expression(s.build, value), s.holders(value.Location())
	if holders == nil {
		return none, nil, nil
	}
	// A method's value starts at its key, which is no expression.
	if f, ok := node.Enclosing(); ok && f.Start == node.Start {
		node = f.Node
	}
	contains := func(at finders.Location) bool { return at.Module == node.Module.Name && node.Contains(at.Offset) }
	return holders[0], contains, slices.Clip(s.appendUnits(nil, s.digester(node.Module).Digest(node.Range).Uses))
}
