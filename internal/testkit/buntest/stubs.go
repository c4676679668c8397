package buntest

import "fmt"

// Where the instance has its tables. In real builds most of these move.
const (
	literalsField    = 0x60000
	allocationsField = 0x23B8
	closuresField    = 0x2438
	builtinsField    = 0x32C0
	codeField        = 0x1868
	freeCellField    = 0x2490
	ropesField       = -0xA8
	arraysField      = -0x20
	variablesField   = -0x110000
	firstSite        = 0x84000
)

// mostArguments is how many a Call or a MethodCall can have.
const mostArguments = 4

// stubs writes the shared code: for each thing that a function can do, the least that shows what it is.
func (c *compiler) stubs() {
	c.label("trap")
	c.trap()
	c.stub("literal", func() {
		c.offset(c.scratch, c.instance, literalsField)
		c.element(load32, c.scratch, c.scratch, c.count, 2)
		c.sum(c.result, c.heap, c.scratch, 3)
	})
	c.stub("read", func() {
		c.element(load16, c.scratch, c.instance, c.count, 0)
		c.memory(load32, c.spare, c.arguments[2], 12)
		c.element(load64, c.result, c.arguments[2], c.scratch, 3)
	})
	for count := range mostArguments + 1 {
		c.stub(fmt.Sprint("method", count), func() { c.methodStub(count) })
	}
	c.stub("object", func() {
		c.memory(load64, c.scratch, c.instance, allocationsField)
		c.element(loadSigned32, c.scratch, c.scratch, c.count, 2)
		c.newCell(freeCellField)
	})
	c.stub("closure", func() {
		c.memory(load64, c.scratch, c.instance, closuresField)
		c.element(load64, c.scratch, c.scratch, c.count, 3)
		c.newCell(freeCellField)
		c.memory(store64, c.scratch, c.result, 8)
	})
	c.stub("concat", func() {
		c.memory(load64, c.scratch, c.leftPiece, 8)
		c.memory(load64, c.scratch, c.rightPiece, 8)
		c.newCell(ropesField)
	})
	c.stub("array", func() {
		c.newCell(freeCellField)
		c.offset(c.scratch, c.result, 24)
		c.memory(store64, c.scratch, c.result, 8)
	})
	c.stub("constant", func() {
		c.newCell(arraysField)
		c.memory(store64, c.leftPiece+1, c.result, 8)
	})
	c.stub("regexp", func() {
		c.newCell(freeCellField)
		c.set(c.scratch, Int(0))
		c.memory(store64, c.scratch, c.result, 24)
	})
}

// stub gives its body the branch to a slow path that every real one has.
func (c *compiler) stub(name string, body func()) {
	c.label(name)
	c.goTo(branchIfEqual, c.labels["trap"])
	body()
	c.ret()
}

func (c *compiler) newCell(allocatorField int) {
	c.memory(load64, c.result, c.instance, allocatorField)
	c.memory(store64, c.heap, c.result, 0)
}

func (c *compiler) methodStub(count int) {
	c.element(load16, c.scratch, c.instance, c.count, 0)
	c.memory(load32, c.spare, c.this, 0)
	c.element(load64, c.callee, c.spare, c.scratch, 3)
	c.set(c.count, uint64(count))
	c.memory(load32, c.scratch, c.callee, 8)
	c.memory(load64, c.spare, c.instance, codeField)
	c.sum(c.scratch, c.spare, c.scratch, 0)
	c.jumpTo(c.scratch)
}
