package aot

import (
	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

// What lies where, counted from the instance register:
//
//	below -firstVariable          the variables of modules
//	within nearInstance           the engine's own fields
//	from stubs.Offsets.Literals   a 32-bit pointer for each literal
const (
	firstVariable = 0x100000
	nearInstance  = 0x8000
	variableUnit  = 4
)

// locate returns the base of a memory operand, and adds a constant index to the offset.
func (w *walker) locate(in *machine.Instruction, offset int) (word, int) {
	base := w.registers[in.Base&registerMask]
	if in.Index == machine.None {
		return base, offset
	}
	index := w.registers[in.Index&registerMask]
	if base.tag() == tagRaw && in.Shift == 0 {
		base, index = index, base
	}
	if index.tag() != tagRaw {
		return unknown, -1
	}
	return base, offset + index.signed()<<in.Shift
}

func (w *walker) load(in *machine.Instruction, offset int) word {
	if in.Base == machine.Code {
		return w.loadCode(offset, in.Size)
	}
	if in.Index != machine.None && in.Size == wordSize && offset == 0 {
		elements := w.nodeOf(w.onEntry(w.registers[in.Base&registerMask]), nodeSlot)
		if elements != nil && w.operands[elements.first] == tagRaw.with(stubs.ElementsAt) {
			return w.index(w.operands[elements.first+1], unknown)
		}
	}
	base, offset := w.locate(in, offset)
	w.spelling.loadedFrom, w.spelling.loadedAt, w.spelling.loadedSize = base, offset, int(in.Size)
	switch base.tag() {
	case tagFrame:
		return w.loadSlot(base.signed() + offset)
	case tagInstance:
		return w.loadInstance(base.signed()+offset, in.Size)
	case tagTable:
		return w.loadTable(int64(base.signed()), offset, in.Size)
	case tagUnknown:
		if offset != stubs.ShapeAt || in.Size != 4 || in.Base >= machine.None {
			return unknown
		}
		base = w.add(nodeOpaque)
		w.registers[in.Base] = base
	case tagNode, tagParameter, tagVariable, tagConstant:
		w.look(base)
	default:
		return unknown
	}
	return w.loadField(base, offset, in.Size)
}

// loadCode reads a constant, of which the compiler keeps a pool behind the functions.
func (w *walker) loadCode(offset int, size uint8) word {
	switch {
	case offset < 0 || offset > len(w.code)-wordSize || size < 4:
		return unknown
	case size == 4:
		return w.constant(int64(int32(le.Uint32(w.code[offset:]))))
	}
	return w.constant(int64(le.Uint64(w.code[offset:])))
}

// variableAt returns the number of the module variable at an offset in the instance. Each takes some code, which bounds how many there are.
func (w *walker) variableAt(offset int, size uint8) (int, bool) {
	distance := -offset - firstVariable
	if distance <= 0 || distance > min(len(w.code)+2*smallAllowance, payloadLimit) || size < variableUnit || offset%variableUnit != 0 {
		return 0, false
	}
	w.out.variables = max(w.out.variables, distance/variableUnit+1)
	return distance / variableUnit, true
}

func (w *walker) loadInstance(offset int, size uint8) word {
	literals := int(w.stubs.Offsets.Literals)
	switch {
	case offset == stubs.FieldNumberTag:
		return tagInteger.with(0)
	case offset == stubs.FieldNotCellMask:
		return tagInteger.with(stubs.NotCellMask - stubs.NumberTag)
	case offset == stubs.FieldOne:
		return tagInteger.with(1)
	case offset == stubs.FieldEmptyString:
		return tagText.with(0)
	case offset > -nearInstance && offset < nearInstance && size == wordSize:
		return tagTable.with(offset)
	case offset >= literals && literals > 0 && size == 4:
		return w.use(w.literal((offset - literals) / 4))
	}
	variable, isVariable := w.variableAt(offset, size)
	if !isVariable {
		return unknown
	}
	return w.use(tagVariable.with(variable))
}

func (w *walker) loadTable(table int64, offset int, size uint8) word {
	const builtinBits = 14
	index := offset / int(size)
	switch {
	case table <= 0 || offset < 0:
	case table == stubs.FieldCharacters && size == wordSize:
		return character(byte(index))
	case table == stubs.FieldLazyClosures:
		// Only the slow path has the closure's number.
		return tagSlow.with(0)
	case table == w.stubs.Offsets.Keys:
		return w.use(w.keyCell(index))
	case table == w.stubs.Offsets.Closures:
		if function := w.closureFunction(index); function != unknown {
			return tagEntry.with(function.number())
		}
	case size == wordSize && index < 1<<builtinBits:
		return tagBuiltin.with(int(table)/wordSize<<builtinBits | index)
	}
	return unknown
}

// guard notes that code goes on to treat a value as having a shape.
func (w *walker) guard(shapeOf word, shape int) {
	// An object whose fields have been changed in some way has this bit set in its shape.
	const marked = 1 << 23
	value := w.inspected[shapeOf.number()]
	shape = max(shape, 0) &^ marked % payloadLimit
	if own := w.ownShape(value); own != nil {
		*own = int32(shape) + 1
		return
	}
	entry, _ := w.recall(factShape, value, unknown)
	*entry = memoEntry{value, unknown, w.stamp(factShape), tagRaw.with(shape)}
}

// ownShape returns where a node or a parameter keeps its shape. The memo would
// forget it at a place that depends on the numbers of texts, and so on the build.
func (s *scratch) ownShape(value word) *int32 {
	switch value.tag() {
	case tagNode:
		return &s.nodes[value.number()].shape
	case tagParameter:
		_, position := value.parameter()
		return &s.parameterShapes[position]
	}
	return nil
}

func (s *scratch) guardedShape(value word) (shape int, guarded bool) {
	if own := s.ownShape(value); own != nil {
		return int(*own) - 1, *own != 0
	}
	entry, guarded := s.recall(factShape, value, unknown)
	return entry.value.number(), guarded
}

// shapeIn returns the shape that a value was checked for or made with, or 0.
func (w *walker) shapeIn(value word) int {
	made := w.onEntry(value)
	shape, guarded := w.guardedShape(value)
	if !guarded && made != value {
		shape, guarded = w.guardedShape(made)
	}
	object := w.nodeOf(made, nodeObject)
	switch {
	case object != nil && w.operands[object.first] != tagRaw.with(0):
		return w.operands[object.first].number()
	case guarded:
		return shape
	}
	return 0
}

// fieldOf returns the field at an offset of a value, if its shape is known.
func (w *walker) fieldOf(value word, offset int) *field {
	if offset < objectHeaderSize {
		return nil
	}
	const fieldsPerWord = 16
	shape := w.shapeIn(value)
	w.work += len(w.fieldsOf(shape)) / fieldsPerWord
	return w.fieldAt(shape, offset)
}

func (w *walker) loadField(base word, offset int, size uint8) word {
	if code := w.nodeOf(base, nodeCode); code != nil {
		return w.loadCode(int(joinBits(w.operandsOf(code)))+offset, size)
	}
	if element := w.nodeOf(base, nodeElement); element != nil {
		return w.loadTable(int64(w.operands[element.first].signed()), w.operands[element.first+1].signed()+offset, size)
	}
	switch {
	case offset == stubs.ShapeAt && size == 4:
		w.inspected = append(w.inspected, base)
		return tagShape.with(len(w.inspected) - 1)
	case offset < wordSize || offset >= payloadLimit || offset < objectHeaderSize && size != wordSize:
		return unknown
	}
	if f := w.fieldOf(base, offset); f != nil && f.key != unknown {
		return w.once(nodeRead, f.key, base)
	}
	return w.once(nodeSlot, tagRaw.with(offset), base)
}

func (w *walker) store(in *machine.Instruction, offset int, value word) {
	base, offset := w.locate(in, offset)
	w.storeAt(base, offset, in.Size, value)
	if in.Size > wordSize {
		w.storeAt(base, offset+wordSize, wordSize, unknown)
	}
}

func (w *walker) storeAt(base word, offset int, size uint8, value word) {
	switch base.tag() {
	case tagFrame:
		address := base.signed() + offset
		w.storeSlot(address, value)
		if len(w.inFrame) > 0 || value.tag() == tagEntry {
			w.storeInFrameObject(address, size, value)
		}
	case tagInstance:
		variable, isVariable := w.variableAt(base.signed()+offset, size)
		if !isVariable {
			return
		}
		value = w.value(value)
		w.once(nodeAssign, tagTarget.with(variable), value)
		if value.tag() == tagNode {
			w.nodes[value.number()].variable = tagVariable.with(variable)
		}
	case tagNode, tagParameter, tagVariable:
		w.storeField(base, offset, size, value)
	}
}
