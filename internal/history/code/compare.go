package code

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/parallel"
)

// Function is one that was added, removed or changed. In source, a top-level variable or statement counts as one too.
type Function struct {
	// Name is its most telling string.
	Name string
	// Location is in the new release, unless the function was removed.
	finders.Location
	// Old is where a changed function was.
	Old finders.Location
	// Gained and Lost are the strings, properties and constants that only one side has, the most telling first.
	Gained, Lost []string
	// Diff is a changed function's hunks, or the whole of any other. It is set only where Options asks for it.
	Diff string
	// Repeats counts the other functions into which a compiler copied the same change.
	Repeats int
	// Topic is the subject that it is near, if it is one that matters most.
	Topic Topic

	unit, old int
	rank      int
	// inDoubt marks a pair with the same features, and isSame one that turned out to differ only in names.
	inDoubt, isSame bool
}

// Comparison is the functions that differ, each list with the most important first.
type Comparison struct{ Added, Removed, Changed []Function }

// Options are the choices of Compare.
type Options struct {
	// Diffs is how many functions of each list get their Diff.
	Diffs int
	// Keep, unless it is nil, must accept a function's text, or one of its strings, on either side.
	Keep func(text string) bool
}

// Compare pairs the units of two programs in the same form.
func Compare(old, fresh *Program, options Options) Comparison {
	p := pair(old, fresh)
	var c Comparison
	for j, i := range p.oldOf {
		switch {
		case i == none && !fresh.units[j].bare:
			c.Added = append(c.Added, Function{unit: j})
		case i != none && (old.units[i].wiring != fresh.units[j].wiring || p.rewired(i) != nil):
			c.Changed = append(c.Changed, Function{unit: j, old: int(i)})
		}
	}
	for i, j := range p.newOf {
		if j == none && !old.units[i].bare {
			c.Removed = append(c.Removed, Function{unit: i})
		}
	}
	if fresh.isCompiled() {
		c.Added, c.Removed = fresh.withoutInlined(c.Added, old, p.oldOf), old.withoutInlined(c.Removed, fresh, p.newOf)
	}
	if len(c.Added)+len(c.Removed)+len(c.Changed) > 0 {
		topics := fresh.topics()
		c.Changed = p.describeChanged(c.Changed, topics, options)
		c.Added = fresh.describe(c.Added, topics, options)
		c.Removed = old.describe(c.Removed, nil, options)
	}
	return c
}

// rewired returns the old unit and the new one that an otherwise equal pair uses in the same place, if they are not the same.
func (p *pairing) rewired(i int32) []int32 {
	before, after := p.old.units[i], p.new.units[p.newOf[i]]
	if p.old.isCompiled() || before.wiring != after.wiring {
		return nil // what a compiled function calls depends on what was inlined
	}
	for k, was := range before.uses {
		is := after.uses[k]
		if was == none || is == none || p.newOf[was] == is {
			continue
		}
		// Two units that look the same may only have been paired the wrong way round.
		bothFirm := p.firm[was] && p.oldOf[is] != none && p.firm[p.oldOf[is]]
		if !p.sameShape(was, is) || bothFirm && p.firm[i] {
			return []int32{was, is}
		}
	}
	return nil
}

func (p *pairing) describeChanged(functions []Function, topics []nearness, options Options) []Function {
	parallel.Each(len(functions), func(n int) {
		f := &functions[n]
		before, after := p.old.form.features(f.old), p.new.form.features(f.unit)
		if !p.old.keeps(f.old, before, options) && !p.new.keeps(f.unit, after, options) {
			return
		}
		f.Gained, f.Lost = onlyIn(after, before), onlyIn(before, after)
		if p.new.isCompiled() {
			p.dropCompilersChanges(f)
			if len(f.Gained)+len(f.Lost) == 0 {
				return
			}
		}
		f.inDoubt = len(f.Gained)+len(f.Lost) == 0
		if f.inDoubt {
			f.Gained, f.Lost = p.new.newlyUsed(f.unit, p.old.units[f.old].uses, p.newOf), p.old.newlyUsed(f.old, p.new.units[f.unit].uses, p.oldOf)
		}
		f.Name, f.Location, f.Old = p.new.name(f.unit, after), p.new.form.location(f.unit), p.old.form.location(f.old)
		f.Topic, f.rank = rank(slices.Concat(f.Gained, f.Lost), topics[f.unit], len(after))
	})
	functions = ranked(functions)
	if p.new.isCompiled() {
		functions = countRepeatsOnce(functions)
	}
	// Only a comparison by scopes can tell whether such a function changed at all. Where the shapes
	// differ it nearly always did, unless a long name was changed, so then only a few are compared.
	const few = 30
	isSameShape := func(f Function) bool { return p.sameShape(int32(f.old), int32(f.unit)) }
	reshaped := slices.DeleteFunc(slices.Clone(functions), func(f Function) bool { return !f.inDoubt || isSameShape(f) })
	parallel.Each(len(functions), func(n int) {
		if f := &functions[n]; n < options.Diffs || f.inDoubt && (len(reshaped) <= few || isSameShape(*f)) {
			f.Diff = p.diff(f)
			f.isSame = f.Diff == "" && !p.new.isCompiled()
		}
	})
	return slices.DeleteFunc(functions, func(f Function) bool { return f.isSame })
}

// diff shows, for a function that only uses something else, how that differs from what it used.
func (p *pairing) diff(f *Function) string {
	used := p.rewired(int32(f.old))
	if used == nil {
		return p.new.form.diff(f.unit, p.old.form, f.old)
	}
	was, is := int(used[0]), int(used[1])
	return "@@ it uses another top-level name @@\n" + signed("-", p.old.form.layOut(was)) + signed("+", p.new.form.layOut(is))
}

func signed(sign, text string) string {
	return sign + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign) + "\n"
}

// describe serves the functions that only this program has.
func (p *Program) describe(functions []Function, topics []nearness, options Options) []Function {
	parallel.Each(len(functions), func(n int) {
		f := &functions[n]
		features := p.form.features(f.unit)
		if !p.keeps(f.unit, features, options) {
			return
		}
		var near nearness
		if topics != nil {
			near = topics[f.unit]
		}
		f.Name, f.Location, f.Gained = p.name(f.unit, features), p.form.location(f.unit), onlyIn(features, nil)
		f.Topic, f.rank = rank(f.Gained, near, len(features))
	})
	functions = ranked(functions)
	parallel.Each(min(len(functions), options.Diffs), func(n int) { functions[n].Diff = p.form.layOut(functions[n].unit) })
	return functions
}

func (p *Program) keeps(u int, features []string, options Options) bool {
	return options.Keep == nil || options.Keep(p.form.text(u)) || slices.ContainsFunc(features, options.Keep)
}

// ranked drops the functions that were left without a name.
func ranked(functions []Function) []Function {
	functions = slices.DeleteFunc(functions, func(f Function) bool { return f.Name == "" })
	slices.SortStableFunc(functions, func(a, b Function) int { return cmp.Compare(b.rank, a.rank) })
	return functions
}

func countRepeatsOnce(functions []Function) []Function {
	var distinct []Function
	places := map[string]int{}
	for _, f := range functions {
		change := strings.Join(f.Gained, "\x00") + "\x01" + strings.Join(f.Lost, "\x00")
		if first, repeated := places[change]; repeated && len(f.Gained)+len(f.Lost) > 0 {
			distinct[first].Repeats++
			continue
		}
		places[change], distinct = len(distinct), append(distinct, f)
	}
	return distinct
}
