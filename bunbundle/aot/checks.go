package aot

import "ccassay/internal/aot/stubs"

// mostWordsPerByte bounds the size of a graph by that of its image.
const mostWordsPerByte = 2

// siteRange is the lowest and the highest site that code names. Both are 0 before the first.
type siteRange struct{ lowest, highest int }

func (r *siteRange) include(site int) {
	if r.lowest == 0 || site < r.lowest {
		r.lowest = site
	}
	r.highest = max(r.highest, site)
}

func (r *siteRange) merge(other siteRange) {
	if other.highest != 0 {
		r.include(other.lowest)
		r.include(other.highest)
	}
}

// sitePage divides the number of the first site.
const sitePage = 4096

// base returns the number of the first site, and whether no other would fit a table of some size.
func (r siteRange) base(tableSize int) (int, bool) {
	base := r.lowest &^ (sitePage - 1)
	return base, r.highest != 0 && r.highest+2 > base-sitePage+tableSize
}

// findSiteBase walks ever more of the functions, until the sites that they name leave one number for the first.
// No field of the image states it.
func (b *builder) findSiteBase() error {
	const stride = 128
	size := len(b.image.section(sectionSites))
	var sample chunk
	var seen siteRange
	for first := range stride {
		sample.reset()
		if err := b.walkInto(&sample, first, b.functionCount(), stride); err != nil {
			return err
		}
		seen.merge(sample.sites)
		if _, certain := seen.base(size); certain || size == 0 {
			break
		}
	}
	b.siteBase, _ = seen.base(size)
	b.discard(b.code)
	return nil
}

// manyFunctions is the size from which a program is sure to do each of the usual things.
const manyFunctions = 2000

// checkCode is the self-check of what the walk saw. A stub that changed its form is not recognised, and fails nothing by itself.
func (b *builder) checkCode() error {
	sites, size := b.all.sites, len(b.image.section(sectionSites))
	base, certain := sites.base(size)
	if size > 0 && (!certain || base != b.siteBase || sites.highest+2 > base+size) || size == 0 && sites.highest != 0 {
		return selfCheck("its code names sites from %#x to %#x, which does not fit their table of %d bytes", sites.lowest, sites.highest, size)
	}
	for _, usual := range []struct {
		action stubs.Action
		name   string
	}{
		{stubs.Read, "reads a property"}, {stubs.Write, "sets a property"}, {stubs.CallMethod, "calls a method"},
		{stubs.CallValue, "calls a closure"}, {stubs.Construct, "calls a constructor"}, {stubs.Allocate, "makes an object"},
		{stubs.Closure, "makes a closure"}, {stubs.Concatenate, "joins strings"}, {stubs.Array, "makes an array"},
		{stubs.ConstantArray, "uses a constant array"}, {stubs.Regexp, "makes a regular expression"},
		{stubs.CompareText, "compares a string"}, {stubs.Spread, "spreads an object"}, {stubs.Clone, "copies an object"}, {stubs.Append, "adds to an array"}, {stubs.AppendAll, "spreads an array"},
		{stubs.Operation, "calls the runtime"}, {stubs.Index, "reads by a computed key"},
	} {
		if b.all.actions[usual.action] == 0 && b.functionCount() >= manyFunctions {
			return selfCheck("none of its %d functions %s in a way that this ccassay knows", b.functionCount(), usual.name)
		}
	}
	return nil
}

// leastLiteralsUsed is the percentage of the literals that some function must use.
const leastLiteralsUsed = 90

// checkLiterals catches a new way of loading a literal or constant data, which would otherwise only make the graph poorer.
func (b *builder) checkLiterals() error {
	g := b.graph
	firstOfCode := g.functions[0].start
	inCode := func(w word) bool {
		positions := g.postings(w)
		return at(positions, len(positions)-1) >= firstOfCode
	}
	var constants []word
	reached := map[word]bool{}
	for position := range int(firstOfCode) {
		if constant := tagConstant.with(position); inCode(constant) {
			constants, reached[constant] = append(constants, constant), true
		}
	}
	for ; len(constants) > 0; constants = constants[1:] {
		for _, operand := range g.operands(constants[0]) {
			if operand.tag() == tagConstant && !reached[operand] {
				constants = append(constants, operand)
			}
			reached[operand] = true
		}
	}
	used := 0
	for _, number := range b.literals {
		if text := tagText.with(int(number)); number == 0 || inCode(text) || reached[text] {
			used++
		}
	}
	if 100*used < leastLiteralsUsed*len(b.literals) {
		return selfCheck("only %d of its %d literals are used in a way that this ccassay knows", used, len(b.literals))
	}
	return nil
}
