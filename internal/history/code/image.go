package code

import (
	"hash/maphash"
	"slices"
	"unicode/utf8"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/aot/outline"
	"ccassay/internal/js/jsdiff"
	"ccassay/internal/parallel"
)

// imageForm is the functions of a compiled image, by their numbers. Two are the same if they have the same features.
type imageForm struct {
	build   *query.Build
	graph   *aot.Graph
	masking Masking
	units   []unit
}

func readImage(b *query.Build, masking Masking) (*Program, finders.Unknown) {
	graph, unknown := b.Graph()
	if unknown != "" {
		return nil, unknown
	}
	m := &imageForm{b, graph, masking, make([]unit, graph.FunctionCount())}
	p := &Program{build: b, form: m, units: m.units}
	const batch = 4096
	parallel.Each((len(p.units)+batch-1)/batch, func(n int) {
		var uses []int32
		var hashes []uint64
		for u := n * batch; u < min((n+1)*batch, len(p.units)); u++ {
			first := len(uses)
			hashes = hashes[:0]
			graph.Scan(aot.Function(u), func(use aot.Use, function aot.Function) {
				const recent = 32
				if mark, text := m.feature(use); text != "" {
					hashes = append(hashes, maphash.String(masking.seed, text)+uint64(len(mark)))
				} else if function != aot.NoFunction && int(function) < len(p.units) && !slices.Contains(uses[max(first, len(uses)-recent):], int32(function)) {
					uses = append(uses, int32(function))
				}
			})
			slices.Sort(hashes)
			var sum uint64
			for _, hash := range slices.Compact(hashes) {
				sum += hash
			}
			p.units[u] = unit{shape: sum, wiring: sum, uses: uses[first:len(uses):len(uses)], bare: len(hashes) == 0}
		}
	})
	return p, ""
}

// feature spells a use as jsdiff.Features does, in two parts so that it can be hashed without a copy.
func (m *imageForm) feature(use aot.Use) (mark, text string) {
	switch use.Kind {
	case aot.UseText:
		if utf8.RuneCountInString(use.Text[:min(len(use.Text), utf8.UTFMax+1)]) < 2 { // code that indexes a string looks like the load of a character
			return "", ""
		}
		return `"`, m.masking.Apply(use.Text)
	case aot.UseName:
		return ".", use.Text
	case aot.UseNumber, aot.UseRegexp:
		text, _ = outline.Scalar(m.graph, use.Value)
	}
	if text == "0" || text == "1" { // the compiler makes these up too
		return "", ""
	}
	return "", text
}

func (m *imageForm) location(u int) finders.Location { return query.FunctionLocation(aot.Function(u)) }

func (m *imageForm) features(u int) (features []string) {
	m.graph.Scan(aot.Function(u), func(use aot.Use, _ aot.Function) {
		if mark, text := m.feature(use); text != "" {
			features = append(features, mark+text)
		}
	})
	return features
}

func (m *imageForm) text(u int) string   { return outline.Comparable(m.graph, aot.Function(u)) }
func (m *imageForm) layOut(u int) string { return m.text(u) }

func (m *imageForm) diff(u int, older form, old int) string {
	piece := func(f form, u int) *jsdiff.Piece { return jsdiff.Text([]byte(m.masking.Apply(f.text(u)))) }
	hunks, err := jsdiff.PairNames(piece(older, old), piece(m, u)).Diff()
	if err != nil {
		return "the two could not be set side by side: " + err.Error()
	}
	return hunks
}

func (m *imageForm) holders(at finders.Location) (units []int) {
	if at.Module == query.ListFunctions {
		return []int{at.Offset}
	}
	text, _ := m.build.Entry(at)
	if len(text) == 0 {
		return nil
	}
	for _, f := range m.graph.Users(string(text)) {
		units = append(units, int(f))
	}
	return units
}

// start takes a closure for its whole function. Any other value is made by a function that
// makes much else, often the start of a module, so only its own strings and closures count.
func (m *imageForm) start(value query.Value) (int, func(finders.Location) bool, []int32) {
	at := value.Location()
	if at.Module != query.ListFunctions || at.Offset >= len(m.units) {
		return none, nil, nil
	}
	if _, isClosure := value.Function(); isClosure {
		return at.Offset, func(finders.Location) bool { return true }, m.units[at.Offset].uses
	}
	const deepest = 4
	parts := valueParts{texts: map[string]bool{}, count: len(m.units)}
	parts.add(value, deepest)
	return at.Offset, func(at finders.Location) bool {
		text, _ := m.build.Entry(at)
		return parts.texts[string(text)]
	}, parts.functions
}

// valueParts is the strings and the functions that a value is made of.
type valueParts struct {
	texts     map[string]bool
	functions []int32
	// count is that of all functions.
	count int
}

func (p *valueParts) add(value query.Value, depth int) {
	if text, ok := value.Text(); ok {
		p.texts[text] = true
	}
	if f, ok := value.Function(); ok && f.Location().Offset < p.count {
		p.functions = append(p.functions, int32(f.Location().Offset))
	}
	if depth == 0 {
		return
	}
	members, _ := value.Members()
	for _, member := range members {
		p.add(member.Value, depth-1)
	}
	if call, ok := value.Call(); ok {
		for _, part := range append(call.Arguments, call.Callee) {
			p.add(part, depth-1)
		}
	}
}
