package old

import (
	"hash/maphash"
	"runtime"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// Texts is all of a program's strings and text assets, in a form that is quick to compare.
type Texts struct {
	// hashes has one for each string, repeats included, in the order of in.eachString.
	hashes []uint64
	set    hashSet
	in     *Inventory
	seed   maphash.Seed
}

// Texts hashes every text. Two programs are compared with the same seed.
func (in *Inventory) Texts(seed maphash.Seed) (*Texts, error) {
	assets, err := in.assets()
	if err != nil {
		return nil, err
	}
	t := &Texts{in: in, seed: seed}
	if modules, _ := in.modules(); modules != nil { // eachString reports a failure
		t.hashes = make([]uint64, 0, countLiterals(modules))
	}
	err = in.eachString(nil, func(text string, _ finders.Location) {
		t.hashes = append(t.hashes, maphash.String(seed, text))
	})
	t.set = newHashSet(len(t.hashes) + len(assets))
	for i, hash := range t.hashes {
		t.set.readAhead(t.hashes, i)
		t.set.add(hash)
	}
	for _, asset := range assets {
		t.set.add(maphash.String(seed, asset.Text))
	}
	return t, err
}

// Without returns the distinct strings, and then the assets, whose text the
// other program lacks. As in the list of prompts, only a prompt has a name.
func (t *Texts) Without(other *Texts) (literals, assets []Item, err error) {
	seen := map[uint64]bool{}
	isNew := func(hash uint64) bool {
		if other.set.has(hash) || seen[hash] {
			return false
		}
		seen[hash] = true
		return true
	}
	err = t.in.eachString(func(i int) bool {
		other.set.readAhead(t.hashes, i)
		return isNew(t.hashes[i])
	}, func(text string, at finders.Location) {
		if text != "" {
			literals = append(literals, passageItem(strings.Clone(text), at))
		}
	})
	if err != nil {
		return nil, nil, err
	}
	assets, err = t.in.assets()
	return literals, slices.DeleteFunc(slices.Clone(assets), func(asset Item) bool { return !isNew(maphash.String(t.seed, asset.Text)) }), err
}

// EachText visits every string and text asset. The text is valid until visit returns.
func (in *Inventory) EachText(visit func(text string)) error {
	assets, err := in.assets()
	if err != nil {
		return err
	}
	for _, asset := range assets {
		visit(asset.Text)
	}
	return in.eachString(nil, func(text string, _ finders.Location) { visit(text) })
}

// eachString visits the strings that wanted accepts by their number, or all if
// it is nil. The text is valid until visit returns.
func (in *Inventory) eachString(wanted func(i int) bool, visit func(text string, at finders.Location)) error {
	number := 0
	takes := func(spelling string) bool {
		if namesBundledFile(spelling) {
			return false
		}
		number++
		return wanted == nil || wanted(number-1)
	}
	if !in.Program.HasSource() {
		entries, err := in.entries()
		for _, entry := range entries {
			if takes(entry.Text) {
				visit(entry.Text, entryLocation(entry))
			}
		}
		return err
	}
	modules, err := in.modules()
	var value []byte
	for _, m := range modules {
		for _, literal := range m.Literals {
			if literal.Kind != jsindex.Regexp && takes(rawText(m, literal)) {
				value = m.AppendValue(value[:0], literal)
				visit(borrowed(value), literalLocation(m, literal))
			}
		}
	}
	return err
}

// namesBundledFile recognises the names of chunks and assets, which each build spells anew.
func namesBundledFile(text string) bool {
	return strings.HasPrefix(text, "/$bunfs/") || strings.HasPrefix(text, "B:/~BUN/") || strings.HasPrefix(text, "chunk-")
}

func (in *Inventory) modules() ([]*jsnav.Module, error) {
	return jsnav.Gather(in.code, func(m *jsnav.Module) []*jsnav.Module { return []*jsnav.Module{m} })
}

func countLiterals(modules []*jsnav.Module) (total int) {
	for _, m := range modules {
		total += len(m.Literals)
	}
	return total
}

// hashSet is an open table, which is several times quicker to fill than a map. A zero marks a free slot.
type hashSet []uint64

func newHashSet(most int) hashSet { return make(hashSet, most+most/4+1) }

func (s hashSet) home(hash uint64) int { return int(hash >> 32 * uint64(len(s)) >> 32) }

// readAhead loads the slots of the next hashes together, so that their cache misses overlap.
func (s hashSet) readAhead(hashes []uint64, i int) {
	const batch = 64
	if i%batch == 0 {
		var loaded uint64
		for _, hash := range hashes[i:min(i+batch, len(hashes))] {
			loaded |= s[s.home(hash)]
		}
		runtime.KeepAlive(loaded)
	}
}

func (s hashSet) slot(hash uint64) *uint64 {
	at := s.home(hash)
	for s[at] != 0 && s[at] != hash|1 {
		if at++; at == len(s) {
			at = 0
		}
	}
	return &s[at]
}

func (s hashSet) add(hash uint64)      { *s.slot(hash) = hash | 1 }
func (s hashSet) has(hash uint64) bool { return *s.slot(hash) != 0 }
