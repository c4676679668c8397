package query

import (
	"fmt"
	"runtime/debug"
	"sync"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
)

// ListFunctions names a compiled build's functions where a module could be named. The offset is a function's number.
const ListFunctions = "functions"

// Graph returns what the machine code of a compiled build does. Reading it takes
// seconds, unless the program's cache has it, so ask only where strings cannot answer.
func (b *Build) Graph() (*aot.Graph, finders.Unknown) {
	return Shared(b, func(b *Build) (*aot.Graph, finders.Unknown) {
		if _, unknown := b.tables(); unknown != "" {
			return nil, unknown
		}
		graph, err := b.readGraph()
		if err != nil {
			return nil, NoSource + finders.Unknown(", and "+err.Error())
		}
		return graph, ""
	})
}

// readingCode lets one image be read at a time. Each takes every processor, and some hundreds of megabytes.
var readingCode sync.Mutex

func (b *Build) readGraph() (*aot.Graph, error) {
	image, err := aot.Parse(b.Image)
	if err != nil {
		return nil, err
	}
	var key string
	if b.Cache != nil {
		hash, err := image.Hash(b.Discard)
		if err != nil {
			return nil, err
		}
		key = fmt.Sprintf("%x-%d", hash, aot.GraphVersion)
		if kept, err := aot.OpenGraph(b.Cache.Load(key)); err == nil {
			return kept, nil
		}
	}
	readingCode.Lock()
	defer readingCode.Unlock()
	graph, err := image.Graph(b.Discard)
	if err != nil || b.Cache == nil {
		return graph, err
	}
	b.Cache.Store(key, graph)
	kept, err := aot.OpenGraph(b.Cache.Load(key))
	if err != nil {
		return graph, nil
	}
	// The copy in the cache takes memory only where it is read, and does not make the collector wait longer.
	debug.FreeOSMemory()
	return kept, nil
}
