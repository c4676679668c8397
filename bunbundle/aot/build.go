package aot

import (
	"math/bits"
	"runtime"
	"sync"

	"ccassay/finders"
	"ccassay/internal/aot/stubs"
	"ccassay/internal/parallel"
)

// chunkSize is how much code one processor takes at a time.
const chunkSize = 512 << 10

// discardLag is how many chunks of code stay in memory behind the one at hand.
const discardLag = 16

// builder puts the chunks together, in the order of their functions whatever the order in which they are done.
type builder struct {
	*program
	graph   *Graph
	walkers chan *walker

	mutex   sync.Mutex
	waiting map[int]*chunk
	spare   []*chunk
	next    int

	// all gathers everything that the chunks hold besides nodes.
	all chunk
	// newTexts numbers the texts that are in no list.
	newTexts map[string]int
}

// Graph reads the code of every function, on all processors. If the code is
// damaged, or does not look as that of known builds does, the error says how.
//
// discard, if not nil, is called with parts of the image that are no longer
// needed, so that a caller who mapped the image can give their memory back.
// The graph does not point into the image.
func (m *Image) Graph(discard func(part []byte)) (graph *Graph, err error) {
	if discard == nil {
		discard = func([]byte) {}
	}
	err = parallel.Guard(func() error {
		p, err := readProgram(m, discard)
		if err != nil {
			return err
		}
		b := &builder{program: p, graph: new(Graph), waiting: map[int]*chunk{}, newTexts: map[string]int{}}
		graph = b.graph
		return inTurn(b.begin, b.findSiteBase, b.walkAll, b.checkCode, b.link, b.checkLiterals)
	})
	if err != nil {
		return nil, err
	}
	return graph, nil
}

func (b *builder) begin() error {
	// Real builds need a word for every 5 to 7 bytes of code. What is not written to takes no memory.
	const bytesPerWord = 4
	start := prelude{program: b.program, nodes: make([]word, 0, len(b.code)/bytesPerWord)}
	if err := start.build(); err != nil {
		return err
	}
	modules, err := b.modules()
	if err != nil {
		return err
	}
	g := b.graph
	g.nodes, g.functions = start.nodes, make([]functionRecord, b.functionCount()+1)
	for f, module := range modules {
		first, end := b.extentOf(f)
		g.functions[f] = functionRecord{name: start.methodNames[f], module: module, size: uint32(end - first)}
	}
	g.functions[0].start = uint32(len(g.nodes))
	b.walkers = make(chan *walker, runtime.GOMAXPROCS(0))
	for range cap(b.walkers) {
		b.walkers <- newWalker(b.program)
	}
	b.discard(b.image.data)
	return nil
}

// walkInto walks every stride'th function from first up to end.
func (b *builder) walkInto(out *chunk, first, end, stride int) error {
	w := <-b.walkers
	defer func() { b.walkers <- w }()
	w.out, w.siteBase = out, b.siteBase
	for function := first; function < end; function += stride {
		if err := w.walk(function); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) walkAll() error {
	bounds := []int{0}
	for f, start := range b.starts {
		if f == b.functionCount() || start-b.starts[bounds[len(bounds)-1]] >= chunkSize {
			bounds = append(bounds, f)
		}
	}
	defer b.discard(b.image.data)
	return parallel.Limited(cap(b.walkers), len(bounds)-1, func(i int) error {
		out := b.emptyChunk()
		if err := b.walkInto(out, bounds[i], bounds[i+1], 1); err != nil {
			return err
		}
		// The system maps pages in large lots, so a part is given up only when the walk is well past it.
		if i > discardLag {
			b.discard(b.code[b.starts[bounds[i-discardLag-1]]:b.starts[bounds[i-discardLag]]])
		}
		return b.deliver(i, out)
	})
}

func (b *builder) emptyChunk() *chunk {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.spare) == 0 {
		return new(chunk)
	}
	out := b.spare[len(b.spare)-1]
	b.spare = b.spare[:len(b.spare)-1]
	out.reset()
	return out
}

func (b *builder) deliver(number int, done *chunk) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.waiting[number] = done
	for b.waiting[b.next] != nil {
		c := b.waiting[b.next]
		if len(b.graph.nodes)+len(c.nodes) > min(mostWordsPerByte*len(b.image.data), payloadLimit) {
			return imageError("its code makes far more values than a real build's")
		}
		b.append(c)
		delete(b.waiting, b.next)
		b.spare, b.next = append(b.spare, c), b.next+1
	}
	return nil
}

func (b *builder) append(c *chunk) {
	g, base := b.graph, len(b.graph.nodes)
	var shift [tagCount]word
	shift[tagNode] = word(base) << tagBits
	g.nodes = append(g.nodes, c.nodes...)
	added := g.nodes[base:]
	for i, w := range added {
		added[i] = w + shift[w.tag()]
	}
	if len(c.newTexts) > 0 {
		b.numberNewTexts(added, c.newTexts)
	}
	for i, end := range c.ends {
		g.functions[len(b.all.parameters)+i+1].start = uint32(base) + end
	}
	for _, position := range c.operations {
		b.all.operations = append(b.all.operations, uint32(base)+position)
	}
	for _, position := range c.stores {
		b.all.stores = append(b.all.stores, uint32(base)+position)
	}
	b.all.parameters, b.all.passed = append(b.all.parameters, c.parameters...), append(doubled(b.all.passed, len(c.passed)), c.passed...)
	b.all.builtinReads = append(b.all.builtinReads, c.builtinReads...)
	b.all.sites.merge(c.sites)
	b.all.variables = max(b.all.variables, c.variables)
	for action := range stubs.Actions {
		b.all.actions[action] += c.actions[action]
	}
}

// numberNewTexts gives the texts that a chunk found their numbers in the whole graph.
func (b *builder) numberNewTexts(nodes []word, texts []string) {
	first := bits.RotateLeft32(uint32(tagText.with(b.texts.count())), -tagBits)
	for i, w := range nodes {
		// Rotated, the words of these texts are one range, which takes one test.
		if bits.RotateLeft32(uint32(w), -tagBits)-first >= uint32(len(texts)) {
			continue
		}
		text := texts[w.number()-b.texts.count()]
		number, known := b.newTexts[text]
		if !known {
			number = b.texts.count() + len(b.newTexts)
			b.newTexts[text], b.all.newTexts = number, append(b.all.newTexts, text)
		}
		nodes[i] = tagText.with(number)
	}
}

// addNewTexts must wait until no walker reads the table any more.
func (b *builder) addNewTexts() {
	for _, text := range b.all.newTexts {
		b.texts.add([]byte(text), finders.UTF8)
	}
	b.graph.texts = b.texts
}
