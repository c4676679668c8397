package aot

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"unsafe"
)

// GraphVersion changes whenever the format of a graph does, or what the same image yields.
// With Image.Hash it makes the key under which a graph can be kept.
const GraphVersion = 3

// Graph tells what the code of an image does with its texts, objects and functions.
// It knows nothing of conditions or arithmetic. It is safe for concurrent use.
//
// Its strings point into it. If it was opened from a mapping, copy those that must outlive that.
type Graph struct {
	// nodes holds the constant data, then the nodes of each function in turn, then those of variables.
	nodes []word
	// functions has one more record than there are functions, for the end of the last.
	functions []functionRecord
	// variables has the value of each module variable.
	variables []word
	// laterStores is sorted by object.
	laterStores []laterStore
	texts       textTable
	// The fields of shape n lie from firstFields[n] up to firstFields[n+1].
	firstFields []uint32
	fields      []fieldRecord
	// keys, firstPositions and positions are the index.
	keys           []keyRange
	firstPositions []uint32
	positions      []uint32
	facts          []word
}

type functionRecord struct {
	// start is the position of its first node.
	start uint32
	// name, for a method, and module are the numbers of texts.
	name, module uint32
	parameters   uint32
	// size is the bytes of its code.
	size uint32
}

type fieldRecord struct {
	offset uint32
	key    word
}

// The places in Graph.facts.
const factEnvironment = 0

// A graph's file is its tables as they lie in memory, little-endian:
//
//	"ccassayG"
//	u32  GraphVersion
//	u32  the size of each table, in the order of Graph.tables
//	     the tables, of which only the last can have a size that 4 does not divide
const graphMagic = "ccassayG"

// table is one of a graph's tables, as bytes.
type table struct {
	bytes []byte
	// adopt makes the table point to other bytes.
	adopt func([]byte)
}

// tableOf needs a T that has no pointers and no padding.
func tableOf[T any](list *[]T) table {
	size := int(unsafe.Sizeof(*new(T)))
	return table{
		bytes: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*list))), size*len(*list)),
		adopt: func(bytes []byte) {
			if len(bytes) >= size {
				*list = unsafe.Slice((*T)(unsafe.Pointer(&bytes[0])), len(bytes)/size)
			}
		},
	}
}

func (g *Graph) tables() []table {
	return []table{
		tableOf(&g.nodes), tableOf(&g.functions), tableOf(&g.variables), tableOf(&g.laterStores), tableOf(&g.firstFields), tableOf(&g.fields),
		tableOf(&g.keys), tableOf(&g.firstPositions), tableOf(&g.positions), tableOf(&g.facts),
		tableOf(&g.texts.starts), tableOf(&g.texts.slots), tableOf(&g.texts.pool),
	}
}

// WriteTo writes the graph in the form that OpenGraph takes.
func (g *Graph) WriteTo(w io.Writer) (written int64, err error) {
	parts := [][]byte{le.AppendUint32([]byte(graphMagic), GraphVersion)}
	for _, t := range g.tables() {
		parts[0] = le.AppendUint32(parts[0], uint32(len(t.bytes)))
		parts = append(parts, t.bytes)
	}
	for _, part := range parts {
		n, err := w.Write(part)
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// ErrGraph means that bytes are not a whole graph of this GraphVersion.
var ErrGraph = errors.New("not a graph that this ccassay wrote")

// OpenGraph uses what WriteTo wrote, where it lies: it reads only the header, and never writes.
// Damage further in can make answers wrong, but cannot make the graph panic or loop.
func OpenGraph(data []byte) (*Graph, error) {
	g := new(Graph)
	tables := g.tables()
	const sizesAt = len(graphMagic) + 4
	offset := sizesAt + 4*len(tables)
	if len(data) < offset || string(data[:len(graphMagic)]) != graphMagic || u32At(data, len(graphMagic)) != GraphVersion {
		return nil, fmt.Errorf("%w: its header is of another kind or version", ErrGraph)
	}
	for i, t := range tables {
		size := u32At(data, sizesAt+4*i)
		if size > len(data)-offset || (uintptr(unsafe.Pointer(&data[0]))+uintptr(offset))%4 != 0 {
			return nil, fmt.Errorf("%w: it is cut short, or its tables are not aligned", ErrGraph)
		}
		t.adopt(data[offset : offset+size])
		offset += size
	}
	if offset != len(data) {
		return nil, fmt.Errorf("%w: it is longer than its tables", ErrGraph)
	}
	return g, nil
}

// kindOf returns the kind of node that a value is, or nodeNone.
func (g *Graph) kindOf(w word) nodeKind {
	if !w.isNode() || at(g.nodes, w.number()).tag() != tagHeader {
		return nodeNone
	}
	return g.nodes[w.number()].kind()
}

// operands returns those of a node, and nothing for another value.
func (g *Graph) operands(w word) []word {
	if g.kindOf(w) == nodeNone {
		return nil
	}
	rest := g.nodes[w.number()+1:]
	for i, operand := range rest {
		if operand.tag() == tagHeader {
			return rest[:i:i]
		}
	}
	return rest
}

// operand returns one operand of a node, or unknown.
func (g *Graph) operand(w word, i int) word {
	for position := w.number() + 1; g.kindOf(w) != nodeNone && position < len(g.nodes) && g.nodes[position].tag() != tagHeader; position++ {
		if position == w.number()+1+i {
			return g.nodes[position]
		}
	}
	return unknown
}

// nodeAt returns the reference to the node whose header is at a position.
func (g *Graph) nodeAt(position int) word {
	if position < int(at(g.functions, 0).start) {
		return tagConstant.with(position)
	}
	return tagNode.with(position)
}

// nodeAround returns the node that has an operand at a position, and which operand that is.
func (g *Graph) nodeAround(position int) (node word, index int) {
	for start := min(position, len(g.nodes)) - 1; start >= 0; start-- {
		if g.nodes[start].tag() == tagHeader {
			return g.nodeAt(start), position - start - 1
		}
	}
	return unknown, 0
}

// functionAround returns the function that a position is in.
func (g *Graph) functionAround(position int) Function {
	after := sort.Search(len(g.functions), func(f int) bool { return int(g.functions[f].start) > position })
	if after == 0 || after == len(g.functions) {
		return NoFunction
	}
	return Function(after - 1)
}

// nodesOf returns the nodes of a function, and the position of the first.
func (g *Graph) nodesOf(f Function) (nodes []word, first int) {
	start := at(g.functions, int(f)).start
	if f < 0 {
		return nil, 0
	}
	return between(g.nodes, start, at(g.functions, int(f)+1).start), int(start)
}
