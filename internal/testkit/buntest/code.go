package buntest

import (
	"fmt"
	"slices"
)

// Function is a function of a compiled program. Its number is its place in Image.Functions.
type Function struct {
	// Method, if set, makes it a method of that name, of the program's one class.
	Method string
	// Body is evaluated in order, and its last value is returned.
	Body []Expression
}

const (
	objectHeader = 16
	regexpSize   = 32
	// firstClosureID is the id of function 0 as a closure.
	firstClosureID = 100
)

// compiler turns functions into code, and notes what the tables must hold.
type compiler struct {
	*assembler
	image Image
	// labels has the places, and the frame sizes, that the pass before found.
	labels          map[string]int
	slots, branches int

	sites, regexps []byte
	shapes         [][]string
}

// compile returns the image with the literals and names that its functions need.
func (m Image) compile() *compiler {
	c := &compiler{labels: map[string]int{}}
	for range 2 {
		*c = compiler{assembler: newAssembler(m.ARM64), image: m, labels: c.labels}
		c.image.Literals, c.image.Names = slices.Clone(m.Literals), slices.Clone(m.Names)
		// A real program uses nearly all its literals, and the reader checks that.
		var usesTheRest Function
		for _, literal := range m.Literals {
			usesTheRest.Body = append(usesTheRest.Body, Literal(literal))
		}
		c.image.Functions = append(slices.Clone(m.Functions), usesTheRest)
		c.stubs()
		for i, function := range c.image.Functions {
			c.function(i, function)
		}
		c.label(functionLabel(len(c.image.Functions)))
	}
	return c
}

func functionLabel(number int) string { return fmt.Sprint("function", number) }

func (c *compiler) label(name string) { c.labels[name] = len(c.code) }

func (c *compiler) function(number int, f Function) {
	frame := fmt.Sprint("frame", number)
	c.label(functionLabel(number))
	c.offset(c.stack, c.stack, -c.labels[frame])
	c.slots = 0
	for _, parameter := range append(slices.Clone(c.arguments), c.callee) {
		c.save(parameter)
	}
	c.set(c.result, Undefined)
	for _, expression := range f.Body {
		expression.compile(c)
	}
	c.offset(c.stack, c.stack, c.labels[frame])
	c.ret()
	c.labels[frame] = 8 * c.slots
}

func (c *compiler) save(value register) (slot int) {
	c.memory(store64, value, c.stack, 8*c.slots)
	c.slots++
	return c.slots - 1
}

func (c *compiler) restore(to register, slot int) { c.memory(load64, to, c.stack, 8*slot) }

func (c *compiler) evaluate(expressions []Expression) (slots []int) {
	for _, expression := range expressions {
		expression.compile(c)
		slots = append(slots, c.save(c.result))
	}
	return slots
}

// pass puts each value in its register.
func (c *compiler) pass(expressions []Expression, registers ...register) {
	for i, slot := range c.evaluate(expressions) {
		c.restore(registers[i], slot)
	}
}

// fill stores the slots one after another, from an offset of base.
func (c *compiler) fill(base register, offset int, slots []int) {
	for i, slot := range slots {
		c.restore(c.scratch, slot)
		c.memory(store64, c.scratch, base, offset+8*i)
	}
}

func (c *compiler) callStub(name string, number int) {
	c.set(c.count, uint64(number))
	c.goTo(call, c.labels[name])
}

func (c *compiler) site(name string) int {
	c.sites = le.AppendUint16(c.sites, uint16(number(&c.image.Names, name)))
	return firstSite + len(c.sites) - 2
}

// number returns the place of a text in a list, to which it is added if need be.
func number(list *[]string, text string) int {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
	return slices.Index(*list, text)
}

// addSections fills the sections that describe the code. It can add names.
func (c *compiler) addSections(sections [][]byte, format int) {
	const groupSize, spelledOut = 32, 1 << 31
	count := len(c.image.Functions)
	groups := (count + groupSize - 1) / groupSize
	starts := make([]byte, 4*((count+2)/2))
	for group := range groups {
		starts = appendU32(starts, spelledOut|(groups+groupSize*group))
	}
	for f := range count {
		start := c.labels[functionLabel(f)]
		starts = appendU32(starts, start)
		sections[6] = le.AppendUint64(sections[6], uint64(start/choose(c.arm64, 4, 1)|f<<32|mostArguments<<58))
	}
	sections[1], sections[10], sections[16], sections[18] = starts, appendU32(nil, 0), c.sites, c.regexps
	sections[22] = c.programTables(format)
}

func (c *compiler) programTables(format int) []byte {
	const headerSize, classRecordSize = 0x380, 56
	section, arrays := programTables(c.image.Arrays, c.image.Literals, headerSize)
	add := func(at, count int, table []byte) {
		putU32(section, at, len(section), count)
		section = append(section, table...)
	}
	layout := func(kind, shape, fields int) []byte {
		return pad(appendU32(nil, kind, 0, shape, objectHeader+8*fields, fields), choose(format == 8, 28, 32))
	}
	layouts, allocations := appendU32(nil, 0), []byte(nil)
	for i, keys := range c.shapes {
		layouts, allocations = appendU32(layouts, len(section)), append(appendU32(allocations, i+1), 0, 0)
		section = append(section, layout(0, i+1, len(keys))...)
		for place, key := range keys {
			section = appendU32(section, number(&c.image.Names, key), 0, objectHeader+8*place)
		}
	}
	var methods []byte
	for f, function := range c.image.Functions {
		if function.Method != "" {
			methods = appendU32(methods, number(&c.image.Names, function.Method), firstClosureID+f)
		}
	}
	section = append(section, pad(appendU32(nil, 0, 0, 0, 0, len(methods)/8), classRecordSize)...)
	layouts = appendU32(layouts, len(section))
	section = slices.Concat(section, layout(1, len(c.shapes)+1, 0), methods)

	putU32(section, 0x14, len(c.sites)/2)
	putU32(section, 0x20, len(layouts)/4)
	putU32(section, 0x38, firstClosureID, firstClosureID+len(c.image.Functions))
	add(0x54, len(layouts)/4, layouts)
	add(0x6C, len(c.shapes), allocations)
	add(0x214, len(arrays), appendU32(nil, arrays...))
	return section
}
