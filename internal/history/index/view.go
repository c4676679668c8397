package index

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"sort"

	"github.com/RoaringBitmap/roaring/v2"
	bolt "go.etcd.io/bbolt"
)

// View is the index as it stands. It is not for concurrent use.
type View struct {
	path, identity string
	// tx is nil for an index that has no file yet.
	tx      *bolt.Tx
	changes map[string][]*roaring.Bitmap
}

// Read keeps the file at path from changing while work runs. One that does not exist is an empty index.
func Read(path string, work func(*View) error) error {
	view := &View{path: path, changes: map[string][]*roaring.Bitmap{}}
	if isEmpty(path) {
		return work(view)
	}
	return reading(path, func(tx *bolt.Tx, identity string) error {
		view.tx, view.identity = tx, identity
		return work(view)
	})
}

func reading(path string, work func(tx *bolt.Tx, identity string) error) error {
	db, err := open(path, true)
	if err != nil {
		return err
	}
	err = unlessCutShort(func() error {
		return db.View(func(tx *bolt.Tx) error {
			identity, err := identityOf(tx)
			if err != nil {
				return err
			}
			return work(tx, identity)
		})
	})
	return cmp.Or(err, db.Close())
}

// apart runs work on a mapping of its own. That lets it run beside others, and frees the memory of what it has read.
func (v *View) apart(work func(*bolt.Tx) error) error {
	removed := errors.New("another run removed the index while it was being read")
	if isEmpty(v.path) {
		return removed
	}
	return reading(v.path, func(tx *bolt.Tx, identity string) error {
		if identity != v.identity {
			return removed
		}
		return work(tx)
	})
}

func (v *View) series(name string) (series, error) {
	if v.tx == nil {
		return series{}, nil
	}
	return seriesOf(v.tx, name)
}

// Releases names those of which a part has a record.
func (v *View) Releases(part string) (releases []string, err error) {
	records, err := v.series(part + recordsOf)
	if err != nil || records.bucket == nil {
		return nil, err
	}
	err = guard(func() error {
		return records.bucket.ForEach(func(release, _ []byte) error {
			releases = append(releases, string(release))
			return nil
		})
	})
	return releases, err
}

// Records returns a part's record of each release, and nil where it has none.
func (v *View) Records(part string, releases []string) ([]*Record, error) {
	found := make([]*Record, len(releases))
	records, err := v.series(part + recordsOf)
	if err != nil || records.bucket == nil {
		return found, err
	}
	return found, guard(func() error {
		for i, release := range releases {
			sealed := records.bucket.Get([]byte(release))
			if sealed == nil {
				continue
			}
			value, err := unseal(sealed)
			encoded, isOwn := bytes.CutPrefix(value, []byte(release))
			if err != nil || !isOwn || json.Unmarshal(encoded, &found[i]) != nil {
				return ErrDamaged
			}
		}
		return nil
	})
}

// change returns the texts by which a set differs from the one before. It points into the file.
func (s series) change(number uint32) (*roaring.Bitmap, error) {
	encoded, err := s.get(number)
	if err != nil {
		return nil, err
	}
	change := roaring.New()
	if _, err := change.FromBuffer(encoded); err != nil {
		return nil, ErrDamaged
	}
	return change, nil
}

// Members returns, for each of a part's sets by its number, which of some texts it has.
// Sets that have the same ones in a row share a bitmap, which must not be changed.
func (v *View) Members(part string, texts *roaring.Bitmap) ([]*roaring.Bitmap, error) {
	sets, err := v.series(part + setsOf)
	for err == nil && len(v.changes[part]) < int(sets.count()) {
		var change *roaring.Bitmap
		change, err = sets.change(uint32(len(v.changes[part]) + 1))
		v.changes[part] = append(v.changes[part], change)
	}
	if err != nil {
		return nil, err
	}
	members := append(make([]*roaring.Bitmap, 0, sets.count()+1), roaring.New())
	for i, change := range v.changes[part] {
		held := members[i]
		if change.Intersects(texts) {
			held = roaring.Xor(held, roaring.And(change, texts))
		}
		members = append(members, held)
	}
	return members, nil
}

// Text copies the text that has a number.
func (v *View) Text(part string, number uint32) (string, error) {
	blocks, err := v.series(part + blocksOf)
	// The number of the block before the first that starts later.
	place := sort.Search(int(blocks.count()), func(i int) bool {
		block, failure := blocks.block(uint32(i + 1))
		err = cmp.Or(err, failure)
		return block.First > number
	})
	block, failure := blocks.block(uint32(place))
	for each, text := range block.Texts() {
		if each == number {
			return string(text), err
		}
	}
	return "", cmp.Or(err, failure, ErrDamaged)
}
