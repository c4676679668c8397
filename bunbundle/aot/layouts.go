package aot

// A layout record says where the objects of one shape keep their properties:
//
//	 0  u32 flags: the kind in bits 0-3, where 1 is a class
//	 8  u32 its own shape
//	12  u16 size of an object
//	16  u16 fields
//	18  u16 operands
//	32  the fields; at 28 in format 8
//	    u32 operands, three for each field that is a closure made on first use: the field, the closure, its capture
//	    for a class, its methods: 3 bytes name number, 1 byte, u32 function id
//
// A field:
//
//	0  3 bytes name number
//	4  u16 flags
//	8  3 bytes offset in the object
//	11 its representation
//
// A class has a record of 56 bytes before its layout, with u32 counts of methods at 16 and of static ones at 20.
const (
	layoutKindMask   = 15
	layoutOfClass    = 1
	layoutShapeAt    = 8
	layoutSizeAt     = 12
	layoutFieldsAt   = 16
	layoutOperandsAt = 18
	layoutHeaderSize = 32
	shortHeaderSize  = 28

	fieldSize             = 12
	fieldFlagsAt          = 4
	fieldOffsetAt         = 8
	fieldRepresentationAt = 11

	fieldIsOptional  = 1 << 0
	fieldIsOutOfLine = 1 << 1
	fieldIsInternal  = 1 << 6

	classRecordSize = 56
	classMethodsAt  = 16
	classStaticsAt  = 20
	// With each of these flags, more lies between a class's record and its layout.
	classHasWord, classWordSize   = 1 << 28, 4
	classHasBlock, classBlockSize = 1 << 29, 16
	methodSize                    = 8
)

// How a field holds its value.
const (
	representBoxed           = 0
	representString          = 2 // a 32-bit pointer
	representReference       = 3 // the same, to a string or an object
	representInteger         = 4
	representOptionalInteger = 5
	representWideInteger     = 8
	representDouble          = 10
	representBoolean         = 13
)

type layout struct {
	// firstField and endOfFields index program.fields.
	firstField, endOfFields uint32
	size                    uint32
	// record is the offset in sectionProgram, or 0 for a shape without a layout.
	record uint32
	// class is the node that lists a class's methods.
	class word
}

type field struct {
	// key is unknown for a field that only the engine uses.
	key word
	// offset is 0 for a field that is not in the object itself.
	offset uint32
	// closure is the function that the field holds from the start.
	closure        word
	representation uint8
	optional       bool
}

func (p *program) layoutHeaderSize() int {
	if p.image.Format >= 8 {
		return shortHeaderSize
	}
	return layoutHeaderSize
}

func (p *program) readLayouts() error {
	table, err := p.image.programTable(layoutsAt, 4, "layouts")
	if err != nil {
		return err
	}
	p.layouts = make([]layout, min(u32At(p.header, shapeCountAt), len(table)/4))
	p.fields = make([]field, 0, 5*len(p.layouts))
	for shape := 1; shape < len(p.layouts); shape++ {
		record := u32At(table, 4*shape)
		if record == 0 {
			continue
		}
		if !p.readLayout(shape, record) {
			return selfCheck("the layout of shape %d is not as this ccassay knows them", shape)
		}
	}
	return nil
}

// layoutOperands returns where a layout's operands lie.
func (p *program) layoutOperands(record int) (start, end int) {
	start = record + p.layoutHeaderSize() + fieldSize*u16At(p.header, record+layoutFieldsAt)
	return start, start + 4*u16At(p.header, record+layoutOperandsAt)
}

func (p *program) readLayout(shape, record int) bool {
	const operandsOfClosure = 3
	operands, end := p.layoutOperands(record)
	first, fieldsAt := len(p.fields), record+p.layoutHeaderSize()
	// Records do not overlap, so together they cannot hold more than their section.
	if end > len(p.header) || fieldSize*first+end-fieldsAt > len(p.header) || u32At(p.header, record+layoutShapeAt) != shape {
		return false
	}
	for bytes := p.header[fieldsAt:operands]; len(bytes) > 0; bytes = bytes[fieldSize:] {
		name, flags := u24At(bytes, 0), u16At(bytes, fieldFlagsAt)
		if name >= p.image.count(headNamesAt) {
			return false
		}
		f := field{representation: bytes[fieldRepresentationAt], optional: flags&fieldIsOptional != 0}
		if flags&fieldIsInternal == 0 {
			f.key = p.key(name)
		}
		if flags&fieldIsOutOfLine == 0 {
			f.offset = uint32(u24At(bytes, fieldOffsetAt))
		}
		p.fields = append(p.fields, f)
	}
	fields := p.fields[first:]
	for left := len(fields); operands+4*operandsOfClosure <= end && left > 0; operands, left = operands+4*operandsOfClosure, left-1 {
		if index := u32At(p.header, operands); index < len(fields) {
			fields[index].closure = p.closureFunction(u32At(p.header, operands+4))
		}
	}
	p.layouts[shape] = layout{
		firstField: uint32(first), endOfFields: uint32(len(p.fields)),
		size: uint32(u16At(p.header, record+layoutSizeAt)), record: uint32(record),
	}
	return true
}

func (p *program) fieldsOf(shape int) []field {
	l := at(p.layouts, shape)
	return p.fields[l.firstField:l.endOfFields]
}

func (p *program) fieldAt(shape, offset int) *field {
	fields := p.fieldsOf(shape)
	for i := range fields {
		if int(fields[i].offset) == offset {
			return &fields[i]
		}
	}
	return nil
}

func (p *program) shapeOf(allocation int) int { return u24At(p.allocations, allocationSize*allocation) }

// methodsOf returns the method records of a class, static ones last, or nothing for another shape.
func (p *program) methodsOf(shape int) []byte {
	record := int(p.layouts[shape].record)
	flags := u32At(p.header, record)
	if record == 0 || flags&layoutKindMask != layoutOfClass {
		return nil
	}
	class := record - classRecordSize
	if flags&classHasWord != 0 {
		class -= classWordSize
	}
	if flags&classHasBlock != 0 {
		class -= classBlockSize
	}
	_, start := p.layoutOperands(record)
	end := start + methodSize*(u32At(p.header, class+classMethodsAt)+u32At(p.header, class+classStaticsAt))
	return p.header[start:min(end, len(p.header))]
}
