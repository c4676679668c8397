package index

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"hash/maphash"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	bolt "go.etcd.io/bbolt"

	"ccassay/internal/bytescan"
)

// Addition is what one part learns of a release.
type Addition struct {
	Part   string
	Record Record
	// Texts holds the texts of each kind. Repeats do no harm.
	Texts [][]string
	// Searchable lets View.Search serve the part. It must be the same in every addition to it.
	Searchable bool
}

// Writer adds releases to the file at Path. It remembers which texts the file has, and is not for concurrent use.
type Writer struct {
	Path string

	identity string
	parts    map[string]*knownPart
}

// knownPart is what a writer has seen of a part.
type knownPart struct {
	blocks, sets uint32
	// numbers goes by a hash of each text and its kind, whose seed is new in each run.
	numbers map[uint64]uint32
	seed    maphash.Seed
	next    uint32
	lastSet *roaring.Bitmap
}

// Add records a release in one transaction: after a kill or on a full disk, the file is as it was before.
func (w *Writer) Add(release string, additions []Addition) error {
	db, err := open(w.Path, false)
	if err != nil {
		return err
	}
	err = guard(func() error {
		return db.Update(func(tx *bolt.Tx) error {
			err := w.recognise(tx)
			for _, addition := range additions {
				if err == nil {
					err = w.add(tx, release, addition)
				}
			}
			return err
		})
	})
	if err != nil {
		w.parts = nil // they hold what was rolled back
	}
	return cmp.Or(err, db.Close())
}

// recognise forgets what was seen in another file, and names a new one.
func (w *Writer) recognise(tx *bolt.Tx) error {
	identity, err := identityOf(tx)
	if err == nil && identity == "" {
		identity = rand.Text()
		_, err = appendTo(tx, identityBucket, []byte(identity))
	}
	if identity != w.identity || w.parts == nil {
		w.identity, w.parts = identity, map[string]*knownPart{}
	}
	return err
}

func (w *Writer) add(tx *bolt.Tx, release string, addition Addition) (err error) {
	record := addition.Record
	if addition.Texts != nil {
		record.Set, err = w.addSet(tx, addition)
		if err != nil {
			return err
		}
	}
	encoded, err := json.Marshal(record)
	if err != nil {
		return err
	}
	records, err := tx.CreateBucketIfNotExists([]byte(addition.Part + recordsOf))
	if err != nil {
		return err
	}
	// The checksum covers the name too.
	sealed := seal(append([]byte(release), encoded...), len(release)+len(encoded))
	return records.Put([]byte(release), sealed)
}

func (w *Writer) addSet(tx *bolt.Tx, addition Addition) (uint32, error) {
	known := w.parts[addition.Part]
	if known == nil {
		known = &knownPart{numbers: map[uint64]uint32{}, seed: maphash.MakeSeed(), lastSet: roaring.New()}
		w.parts[addition.Part] = known
	}
	if err := cmp.Or(known.readBlocks(tx, addition.Part), known.readSets(tx, addition.Part)); err != nil {
		return 0, err
	}
	set, blocks := known.number(addition.Texts)
	for _, block := range blocks {
		if _, err := appendTo(tx, addition.Part+blocksOf, block.encode()); err != nil {
			return 0, err
		}
	}
	if addition.Searchable {
		if err := addGrams(tx, addition.Part, int(known.blocks), blocks); err != nil {
			return 0, err
		}
	}
	change := roaring.Xor(known.lastSet, set)
	change.RunOptimize()
	encoded, err := change.ToBytes()
	if err != nil {
		return 0, err
	}
	known.blocks, known.lastSet = known.blocks+uint32(len(blocks)), set
	known.sets, err = appendTo(tx, addition.Part+setsOf, encoded)
	return known.sets, err
}

func (k *knownPart) hash(kind uint8, text string) uint64 {
	return maphash.String(k.seed, text) + uint64(kind)
}

// readBlocks catches up with what earlier and concurrent runs have added, as does readSets.
func (k *knownPart) readBlocks(tx *bolt.Tx, part string) error {
	blocks, err := seriesOf(tx, part+blocksOf)
	for ; err == nil && k.blocks < blocks.count(); k.blocks++ {
		var block Block
		block, err = blocks.block(k.blocks + 1)
		for number, text := range block.Texts() {
			k.numbers[k.hash(block.Kind, bytescan.String(text))], k.next = number, number+1
		}
	}
	return err
}

func (k *knownPart) readSets(tx *bolt.Tx, part string) error {
	sets, err := seriesOf(tx, part+setsOf)
	if err != nil {
		return err
	}
	for ; k.sets < sets.count(); k.sets++ {
		change, err := sets.change(k.sets + 1)
		if err != nil {
			return err
		}
		change.CloneCopyOnWriteContainers() // it must outlive the mapping
		k.lastSet.Xor(change)
	}
	return nil
}

// number returns the numbers of the texts, and the blocks for those that are new.
func (k *knownPart) number(texts [][]string) (*roaring.Bitmap, []Block) {
	set := roaring.New()
	var blocks []Block
	for kind, ofKind := range texts {
		// Sentences get blocks of their own, so that a search for one passes over the rest.
		for _, sentences := range []bool{false, true} {
			for _, text := range ofKind {
				if strings.Contains(text, " ") != sentences {
					continue
				}
				hash := k.hash(uint8(kind), text)
				number, isKnown := k.numbers[hash]
				if !isKnown {
					number, k.numbers[hash] = k.next, k.next
					blocks = appendText(blocks, uint8(kind), number, text)
					k.next++
				}
				set.Add(number)
			}
		}
	}
	return set, blocks
}

func appendText(blocks []Block, kind uint8, number uint32, text string) []Block {
	if len(blocks) == 0 || blocks[len(blocks)-1].Kind != kind || len(blocks[len(blocks)-1].Pool) >= blockSize {
		blocks = append(blocks, Block{First: number, Kind: kind})
	}
	blocks[len(blocks)-1].add(text)
	return blocks
}
