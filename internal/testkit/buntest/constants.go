package buntest

import (
	"math"
	"slices"
)

// Array is a constant array, from Ints, Floats, Strings or Values.
type Array struct {
	rawFloats bool
	words     []uint64
	strings   []string
}

// Elements for Values.
const (
	Hole      uint64 = 0
	Null      uint64 = 2
	False     uint64 = 6
	True      uint64 = 7
	Undefined uint64 = 10
	// Nested refers to an object.
	Nested uint64 = 2<<3 | 4
)

// Int is an element for Values.
func Int(n int32) uint64 { return 0xFFFE<<48 | uint64(uint32(n)) }

// Float is an element for Values.
func Float(x float64) uint64 { return math.Float64bits(x) + 1<<49 }

// Values is an array of mixed elements.
func Values(elements ...uint64) Array { return Array{words: elements} }

// Ints is an array such as [4,7,20].
func Ints(numbers ...int32) (array Array) {
	for _, n := range numbers {
		array.words = append(array.words, Int(n))
	}
	return array
}

// Floats is an array that holds its numbers untagged.
func Floats(numbers ...float64) Array {
	array := Array{rawFloats: true}
	for _, x := range numbers {
		array.words = append(array.words, math.Float64bits(x))
	}
	return array
}

// Strings is an array of literals.
func Strings(texts ...string) Array { return Array{strings: texts} }

// programTables puts an object of each kind before the arrays, for a reader to step over.
// It also returns the word at which each array starts.
func programTables(arrays []Array, literals []string, wordsAt int) (section []byte, starts []int) {
	const pointerAt, properties = 0x20C, 5
	words := []uint64{0}
	for i, size := range []int{8, 9, 9, 6, 9} {
		words = append(append(words, uint64(i+1)<<32|properties), slices.Repeat([]uint64{Int(4)}, size-1)...)
	}
	for _, array := range arrays {
		starts = append(starts, len(words))
		elements := slices.Clone(array.words)
		for _, text := range array.strings {
			elements = append(elements, uint64(slices.Index(literals, text)+1)<<3)
		}
		words = append(append(words, choose[uint64](array.rawFloats, 7, 5)<<35|uint64(len(elements)), 0), elements...)
	}
	section = pad([]byte("CYPD"), wordsAt)
	putU32(section, pointerAt, wordsAt, len(words))
	for _, word := range words {
		section = le.AppendUint64(section, word)
	}
	return section, starts
}
