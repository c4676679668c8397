package aot

// A Set or a Map with constant strings for keys is hashed by the compiler. Its request
// holds the offset of this table in sectionProgram:
//
//	 0  u64 0
//	 8  u32 count, three times
//	21  u8  n: the hash index has 2<<n bytes
//	22  u8  1 for a Map
//	24  the hash index
//	    u32 name number for each key
//	    u32 literal number for each key
//	    for a Map, a value for each key, as in constant data
const (
	setCountAt     = 8
	setIndexBitsAt = 21
	setIsMapAt     = 22
	setIndexAt     = 24
	mostIndexBits  = 24
)

// addSets reads each such table that a request points to.
func (b *prelude) addSets() {
	b.sets = map[int]word{}
	for request := 0; request < len(b.requests) && len(b.nodes) <= len(b.header); request += 4 {
		start := u32At(b.requests, request)
		count := u32At(b.header, start+setCountAt)
		isSet := start > 0 && start%wordSize == 0 && count > 0 && count == u32At(b.header, start+setCountAt+4) && u32At(b.header, start)|u32At(b.header, start+4) == 0
		if isSet && b.sets[start] == unknown {
			b.sets[start] = b.addSet(start, count)
		}
	}
}

// addSet makes an array of the keys, or for a Map of pairs.
func (b *prelude) addSet(start, count int) word {
	isMap := at(b.header, start+setIsMapAt) == 1
	literals := start + setIndexAt + 2<<min(at(b.header, start+setIndexBitsAt), mostIndexBits) + 4*count
	values := literals + 4*count
	if values > len(b.header) || isMap && values+wordSize*count > len(b.header) {
		return unknown
	}
	var elements []word
	for i := range count {
		element := b.literal(u32At(b.header, literals+4*i))
		if element == unknown {
			return unknown
		}
		if isMap {
			element = b.start(nodeArray, element, b.value(boxed(le.Uint64(b.header[values+wordSize*i:]))))
		}
		elements = append(elements, element)
	}
	return b.start(nodeArray, elements...)
}

// requestedSet returns the contents of a Set or a Map. Where its keys are not all strings,
// its request has 0 in place of a table, and then the number of a constant array.
func (p *program) requestedSet(offset int) word {
	if u32At(p.requests, offset) == 0 {
		return p.requested(offset + 4)
	}
	return p.sets[u32At(p.requests, offset)]
}

// The request of a tagged template, as in path`/users/${id}`, is a u32 count of its texts and then
// two u32s for each: the number of the literal plus one, and that of the literal as it was written.
const taggedTextSize = 8

// addTaggedTemplates makes a template of each such request. Nothing marks one, so it goes by the first pair of numbers.
func (b *prelude) addTaggedTemplates() {
	const mostTexts = 64
	b.tagged = map[int]word{}
	for request := 0; request < len(b.requests) && len(b.nodes) <= len(b.header); request += 4 {
		count, first := u32At(b.requests, request), u32At(b.requests, request+4)
		if count == 0 || count > mostTexts || first == 0 || u32At(b.requests, request+8) != first-1 {
			continue
		}
		pieces := []word{tagTemplate.with(0)}
		for i := range count {
			pieces = append(pieces, b.literal(u32At(b.requests, request+4+taggedTextSize*i)-1), unknown)
		}
		b.tagged[request] = b.start(nodeConcat, pieces[:len(pieces)-1]...)
	}
}
