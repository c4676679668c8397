package machine

import (
	"encoding/binary"
	"slices"
)

// Decoding x86-64 byte by byte mispredicts a branch or two at each instruction.
// But a program has only a few thousand forms: the bytes up to the displacement
// and the immediate. So each form is decoded once, and then found in a trie.

// x86Template is an instruction without its numbers.
type x86Template struct {
	Instruction
	displacement, immediate x86Number
}

// x86Number says where in an instruction a number is.
type x86Number struct {
	// unused is how many of 64 bits are not part of it.
	at, unused uint8
	// present is all ones if there is such a number, and relative if it counts from the next instruction.
	present, relative int8
}

func numberAt(at int, size uint8) x86Number {
	if size == 0 {
		return x86Number{}
	}
	return x86Number{at: uint8(at), unused: 64 - 8*size, present: -1}
}

func (n *x86Number) read(b *x86Bytes, end int) int64 {
	number := int64(le.Uint64(b[n.at&(x86Window/2-1):])) << (n.unused & 63) >> (n.unused & 63)
	return number&int64(n.present) + int64(end)&int64(n.relative)
}

// x86Link is a place in the trie. It has the length too, so that the next instruction need not wait for the template.
//
//	bits 0-3   the length of the instruction, or 0 while more bytes are needed
//	bits 4-17  its template
//	bits 18-31 the row for the next byte. Row 0 is all zeros, and so is a link that is not there yet
type x86Link uint32

const (
	linkLengthMask    = 1<<4 - 1
	linkTemplateShift = 4
	linkRowShift      = 18
	mostLinks         = 1 << 14
)

// x86Decoder is not safe for concurrent use.
type x86Decoder struct {
	opcodes *x86Opcodes
	// roots is indexed by the first two bytes, and each row by one more.
	roots     [1 << 16]x86Link
	rows      [][1 << 8]x86Link
	templates [mostLinks]x86Template
	// learned counts the templates. Number 0 serves for each form in turn once there is no room left.
	learned int
}

func newX86Decoder() *x86Decoder {
	return &x86Decoder{opcodes: newX86Opcodes(), rows: make([][1 << 8]x86Link, 1)}
}

func (b *x86Bytes) root() uint16 { return binary.BigEndian.Uint16(b[:]) }

// next takes one more byte into account, and leaves a link that needs no more as it is.
func (d *x86Decoder) next(link x86Link, b byte) x86Link {
	return link&(1<<linkRowShift-1) | d.rows[link>>linkRowShift][b]
}

func (d *x86Decoder) decode(code []byte, at int, in *Instruction) int {
	if at+x86Window > len(code) {
		return d.decodeLast(code, at, in)
	}
	b := (*x86Bytes)(code[at:])
	link := d.next(d.next(d.roots[b.root()], b[2]), b[3])
	if link&linkLengthMask == 0 {
		link = d.findLong(link, b)
	}
	t, end := &d.templates[link>>linkTemplateShift%mostLinks], at+int(link&linkLengthMask)
	*in = t.Instruction
	in.Offset, in.Value = t.Offset+int32(t.displacement.read(b, end)), t.Value+t.immediate.read(b, end)
	return end
}

// decodeLast is for the end of the code, past which nothing may be read.
func (d *x86Decoder) decodeLast(code []byte, at int, in *Instruction) int {
	var last x86Bytes
	left := copy(last[:], code[min(at, len(code)):])
	length := d.decode(last[:], 0, in)
	if in.Base == Code {
		in.Offset += int32(at)
	}
	if in.Op == Call || in.Op == Jump || in.Op == Branch {
		in.Value += int64(at)
	}
	if length > left {
		in.Op = Invalid
	}
	return at + length
}

// findLong goes on from the fourth byte, and adds the form to the trie if it is new.
func (d *x86Decoder) findLong(link x86Link, b *x86Bytes) x86Link {
	for next := 4; link>>linkRowShift != 0; next++ {
		link = d.next(link, b.at(next))
	}
	if link != 0 {
		return link
	}
	template, formLength, length := d.opcodes.template(b)
	if length > linkLengthMask {
		template.Op, length = Invalid, linkLengthMask
	}
	if d.learned+1 == mostLinks || len(d.rows)+formLength >= mostLinks {
		d.templates[0] = template
		return x86Link(length)
	}
	d.learned++
	d.templates[d.learned], link = template, x86Link(d.learned<<linkTemplateShift|length)
	d.insert(b, formLength, link)
	return link
}

func (d *x86Decoder) insert(b *x86Bytes, formLength int, link x86Link) {
	if formLength == 1 {
		for second := range 1 << 8 {
			d.roots[int(b[0])<<8|second] = link
		}
		return
	}
	d.rows = slices.Grow(d.rows, formLength) // so that slot stays valid
	slot := &d.roots[b.root()]
	for next := 2; next < formLength; next++ {
		if *slot == 0 {
			*slot, d.rows = x86Link(len(d.rows))<<linkRowShift, append(d.rows, [1 << 8]x86Link{})
		}
		slot = &d.rows[*slot>>linkRowShift][b.at(next)]
	}
	*slot = link
}
