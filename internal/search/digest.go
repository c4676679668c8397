package search

import (
	"encoding/binary"
	"math/bits"
	"sort"

	"ccassay/internal/parallel"
)

// Digest says in which blocks of some texts a literal can start, so that a search reads only those.
// It is a bit-sliced signature file, an eighth of the texts' size, and is used as it is stored:
//
//	u64        the number of texts
//	u64 each   where each text would start if all were joined, and where the last would end
//	u64        a checksum of the above
//	rows       one for each hash of a gram: a bit for each block that holds such a gram, then a checksum
type Digest struct {
	starts []int
	rows   []byte
	// width is the number of words in a row, without its checksum.
	width int
}

// digestFormat changes whenever a stored digest would be misread.
const digestFormat = 1

const (
	digestGram  = 5
	digestBits  = 14
	digestBlock = 16 << 10
	// A block also has the grams this far past its end, so it has those of the start of any literal that starts in it.
	digestReach = 64
	// A word of a row covers a stripe of the texts.
	digestStripe = 64 * digestBlock
)

var le = binary.LittleEndian

func rowOf(word uint64) uint64 {
	const unused = 8 * (wordSize - digestGram)
	return (word << unused) * goldenRatio >> (64 - digestBits)
}

// checksum is never 0 for zeros, which is what a damaged file most often holds.
func checksum(words []byte) uint64 {
	sum := uint64(1)
	for ; len(words) > 0; words = words[wordSize:] {
		sum = bits.RotateLeft64(sum, 7) + le.Uint64(words)
	}
	return sum
}

func newDigest(starts []int) *Digest {
	return &Digest{starts: starts, width: (starts[len(starts)-1] + digestStripe - 1) / digestStripe}
}

func (d *Digest) rowSize() int { return (d.width + 1) * wordSize }

// WriteDigest returns the stored form of the digest of some texts.
func WriteDigest(texts [][]byte) []byte {
	starts := make([]int, len(texts)+1)
	for i, text := range texts {
		starts[i+1] = starts[i] + len(text)
	}
	stored := le.AppendUint64(nil, uint64(len(texts)))
	for _, start := range starts {
		stored = le.AppendUint64(stored, uint64(start))
	}
	stored = le.AppendUint64(stored, checksum(stored))
	d, headerSize := newDigest(starts), len(stored)
	stored = append(stored, make([]byte, d.rowSize()<<digestBits)...)
	d.rows = stored[headerSize:]
	// A worker takes a cache line of each row, so that no two write to the same one.
	const stripesPerJob = 8
	parallel.Each((d.width+stripesPerJob-1)/stripesPerJob, func(job int) {
		column := new([1 << digestBits]uint64)
		for stripe := job * stripesPerJob; stripe < min((job+1)*stripesPerJob, d.width); stripe++ {
			d.fill(column, texts, stripe)
			for row, word := range column {
				le.PutUint64(d.rows[row*d.rowSize()+stripe*wordSize:], word)
			}
		}
	})
	for row := d.rows; len(row) > 0; row = row[d.rowSize():] {
		le.PutUint64(row[d.width*wordSize:], checksum(row[:d.width*wordSize]))
	}
	return stored
}

func (d *Digest) fill(column *[1 << digestBits]uint64, texts [][]byte, stripe int) {
	clear(column[:])
	var parts []Match
	for block := range 64 {
		start, bit := stripe*digestStripe+block*digestBlock, uint64(1)<<block
		parts = d.appendParts(parts[:0], start, start+digestBlock+digestReach)
		for _, part := range parts {
			text := texts[part.Text]
			for at := part.Start; at < part.End; at++ {
				column[rowOf(loadWord(text, at))] |= bit
			}
		}
	}
}

// appendParts cuts a stretch of the joined texts where one ends and the next starts.
func (d *Digest) appendParts(parts []Match, from, to int) []Match {
	count := len(d.starts) - 1
	for i := sort.Search(count, func(i int) bool { return d.starts[i+1] > from }); i < count && d.starts[i] < to; i++ {
		if start, end := max(from, d.starts[i]), min(to, d.starts[i+1]); start < end {
			parts = append(parts, Match{Text: i, Start: start - d.starts[i], End: end - d.starts[i]})
		}
	}
	return parts
}

// OpenDigest reads what WriteDigest made of a number of texts. It returns nil for anything else.
func OpenDigest(stored []byte, texts int) *Digest {
	checked := (texts + 2) * wordSize
	if len(stored) < checked+wordSize || le.Uint64(stored) != uint64(texts) || le.Uint64(stored[checked:]) != checksum(stored[:checked]) {
		return nil
	}
	starts := make([]int, texts+1)
	for i := range starts {
		starts[i] = int(le.Uint64(stored[(i+1)*wordSize:]))
	}
	d := newDigest(starts)
	d.rows = stored[checked+wordSize:]
	if len(d.rows) != d.rowSize()<<digestBits {
		return nil
	}
	return d
}

// Pieces returns, in order, parts of the texts that hold every occurrence of the needles whole.
func (d *Digest) Pieces(needles [][]byte) []Match {
	wanted, possible := make([]uint64, d.width), make([]uint64, d.width)
	longest := 0
	for _, needle := range needles {
		longest = max(longest, len(needle))
		d.blocksOf(needle, possible, wanted)
		for i, word := range possible {
			wanted[i] |= word
		}
	}
	pieces, covered := []Match{}, 0
	for stripe, word := range wanted {
		for ; word != 0; word &= word - 1 {
			start := stripe*digestStripe + bits.TrailingZeros64(word)*digestBlock
			pieces, covered = d.appendParts(pieces, max(start, covered), start+digestBlock+longest), start+digestBlock+longest
		}
	}
	return pieces
}

// blocksOf sets the bit of each block in which a needle can start, other than the known ones.
func (d *Digest) blocksOf(needle []byte, possible, known []uint64) {
	left := uint64(0)
	for i := range possible {
		possible[i] = ^known[i]
		left |= possible[i]
	}
	// The end of a name says more than its prefix, so it goes first.
	for at := min(len(needle)-digestGram, digestReach); at >= 0 && left != 0; at-- {
		row := d.rows[int(rowOf(loadWord(needle, at)))*d.rowSize():]
		if le.Uint64(row[d.width*wordSize:]) != checksum(row[:d.width*wordSize]) {
			continue // a damaged row rules nothing out
		}
		left = 0
		for i := range possible {
			possible[i] &= le.Uint64(row[i*wordSize:])
			left |= possible[i]
		}
	}
}

// around returns the corpus with only the pieces that its digest, if it has one, leaves for the needles.
func (c Corpus) around(needles [][]byte) Corpus {
	if c.Digest != nil && c.only == nil {
		c.only = c.Digest.Pieces(needles)
	}
	return c
}
