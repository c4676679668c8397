package jsdiff

import (
	"hash/maphash"
	"strings"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// Digest sums up code in one pass, without following scopes, so that a whole program can be compared quickly.
type Digest struct {
	// Shape is equal for code that differs at most in its minified names.
	Shape uint64
	// Wiring adds which of those names are spelled alike. Where only it differs, a Piece can tell whether the code does.
	Wiring uint64
	// Uses holds the declarations of the top-level names in the code, in the order of their first use.
	Uses []Declaration
}

// Declaration is where a name is declared. The zero value is nowhere.
type Declaration struct{ module, end int32 }

// DeclarationOf takes the name in its declaration.
func DeclarationOf(name jsnav.Node) Declaration {
	if name.Module == nil {
		return Declaration{}
	}
	return Declaration{int32(name.Module.Number), int32(name.End)}
}

// Digester digests the code of one module. It is not safe for concurrent use.
type Digester struct {
	walker
	seed   maphash.Seed
	lookUp func(name string) (jsnav.Definition, bool)
	// names indexes spellings, and so does letters for the names of one letter, from 1.
	names     map[string]int32
	letters   [128]int32
	spellings []spelling
	digest    Digest
	// turn counts the digests, and distinct the names in the current one.
	turn, distinct uint32
}

// spelling is what a module means by a name, unless a function declares it again.
type spelling struct {
	// declared is set for a top-level name. fixed is a hash of a global's name, or of what is imported from outside the program.
	declared Declaration
	fixed    uint64
	isGlobal bool
	// number is its place among the names of the digest of that turn.
	turn, number uint32
}

// NewDigester takes the function that finds the module's top-level names. Digests compare only under the same seed.
func NewDigester(m *jsnav.Module, lookUp func(name string) (jsnav.Definition, bool), mask Mask, seed maphash.Seed) *Digester {
	d := &Digester{seed: seed, lookUp: lookUp, names: map[string]int32{}, spellings: make([]spelling, 1)}
	d.walker = walker{Module: m, mask: mask, visit: d.take}
	return d
}

// Digest sums up a part of the module. Uses is valid until the next call.
func (d *Digester) Digest(code jsindex.Range) Digest {
	d.digest, d.turn, d.distinct = Digest{Uses: d.digest.Uses[:0]}, d.turn+1, 0
	d.walk(code)
	d.digest.Wiring = mix(d.digest.Wiring, d.digest.Shape)
	return d.digest
}

func mix(hash, value uint64) uint64 {
	const scatter = 0x9E3779B97F4A7C15
	hash = (hash ^ value) * scatter
	return hash ^ hash>>32
}

func (d *Digester) take(at jsindex.Range, role role, text string) {
	value := uint64(role)
	switch role {
	case variable, tag:
		value = d.name(role, text)
	case punctuation:
		for i := range len(text) {
			if c := text[i]; c != ';' && c != '(' && c != ')' || !isOptional(d.Index, jsindex.Range{Start: at.Start + i, End: at.Start + i + 1}) {
				d.digest.Shape = mix(d.digest.Shape, uint64(c))
			}
		}
		return
	default:
		value += maphash.String(d.seed, text)
	}
	d.digest.Shape = mix(d.digest.Shape, value)
}

// isOptional recognises the punctuation that one printer writes and another does not: a semicolon beside a brace, and the parentheses in (a) => b.
func isOptional(x *jsindex.Index, at jsindex.Range) bool {
	source := x.Source
	switch source[at.Start] {
	case ';':
		return at.End < len(source) && (source[at.End] == '}' || source[at.End] <= ' ' && x.Next(at.End).Text == "}") || source[max(at.Start-1, 0)] == '}'
	case '(':
		if at.Start > 0 && jsindex.IsWordByte(source[at.Start-1]) && source[at.Start-1] != 'c' && source[at.Start-1] != 'n' {
			return false // a call, unless it follows async or return
		}
		end := at.End
		for end < len(source) && jsindex.IsWordByte(source[end]) {
			end++
		}
		return end > at.End && string(source[end:min(end+len(")=>"), len(source))]) == ")=>"
	case ')':
		if string(source[at.End:min(at.End+len("=>"), len(source))]) != "=>" {
			return false
		}
		start := at.Start
		for start > 0 && jsindex.IsWordByte(source[start-1]) {
			start--
		}
		return 0 < start && start < at.Start && source[start-1] == '('
	}
	return false
}

// name adds a name to the wiring, and returns what it adds to the shape.
func (d *Digester) name(role role, text string) uint64 {
	s := d.spellingOf(role, text)
	if s.isGlobal {
		return s.fixed
	}
	if s.fixed != 0 {
		d.digest.Wiring = mix(d.digest.Wiring, s.fixed)
		return uint64(variable)
	}
	if s.turn != d.turn {
		d.distinct++
		s.turn, s.number = d.turn, d.distinct<<1
		if (s.declared != Declaration{}) {
			s.number |= 1
			d.digest.Uses = append(d.digest.Uses, s.declared)
		}
	}
	d.digest.Wiring = mix(d.digest.Wiring, uint64(s.number))
	return uint64(variable)
}

func (d *Digester) spellingOf(role role, text string) *spelling {
	isLetter := len(text) == 1 && int(text[0]) < len(d.letters)
	if isLetter && d.letters[text[0]] != 0 {
		return &d.spellings[d.letters[text[0]]]
	}
	i, known := d.names[text]
	if !known {
		i, d.spellings = int32(len(d.spellings)), append(d.spellings, d.meaningOf(role, text))
		d.names[text] = i
	}
	if isLetter {
		d.letters[text[0]] = i
	}
	return &d.spellings[i]
}

func (d *Digester) meaningOf(role role, text string) spelling {
	if role == tag {
		return spelling{}
	}
	definition, declared := d.lookUp(text)
	switch {
	case declared && definition.Kind == jsnav.Imported:
		// A bundler imports a built-in anew for each file that it joins.
		return spelling{fixed: maphash.String(d.seed, importedName(definition))}
	case declared:
		return spelling{declared: DeclarationOf(definition.Name)}
	case looksMinified(text):
		return spelling{}
	}
	return spelling{fixed: maphash.String(d.seed, text), isGlobal: true}
}

func importedName(d jsnav.Definition) string {
	return strings.TrimPrefix(strings.Trim(d.Value.Code(), `"'`), "node:") + " " + d.Key
}

func looksMinified(name string) bool {
	switch name {
	case "Bun", "Date", "Intl", "JSON", "Map", "Math", "NaN", "Set", "URL", "atob", "btoa", "eval", "self":
		return false
	}
	const longest = 4
	return len(name) <= longest
}

// Features returns the strings, property names, numbers and regular expressions in code, in order. A string starts with a quote, and a property with a dot.
func Features(code jsnav.Node, mask Mask) []string {
	var features []string
	w := walker{Module: code.Module, mask: mask, visit: func(_ jsindex.Range, role role, text string) {
		switch {
		case text == "":
		case role == stringValue || role == templateText:
			features = append(features, `"`+text)
		case role == key:
			features = append(features, "."+text)
		case role == constant && text != "0" && text != "1": // these also spell true, false and undefined
			features = append(features, text)
		}
	}}
	w.walk(code.Range)
	return features
}
