// Package index keeps what was read from many releases in one file, each text once.
//
// The file is a bbolt database. What is known of a release comes in parts, such as its
// texts or one of its lists, and each part has these buckets:
//
//	PART records    VERSION@PLATFORM → a Record
//	PART blocks     1, 2, …          → texts, which are numbered in the order of their arrival
//	PART sets       1, 2, …          → a Roaring bitmap: the texts by which a set differs from the one before
//	PART grams N    1                → which blocks of group N hold each run of bytes
//
// Blocks and sets are only ever added. Every value ends with its checksum. The file is open,
// and so locked, only for one addition or one question, so runs can take turns with it.
package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"syscall"

	bolt "go.etcd.io/bbolt"

	"ccassay/internal/parallel"
)

// ErrDamaged means that the file holds what this package did not write.
var ErrDamaged = errors.New("the index is damaged")

// The buckets of a part.
const (
	recordsOf = " records"
	blocksOf  = " blocks"
	setsOf    = " sets"
	gramsOf   = " grams "
)

// identityBucket holds a random name for the file, which tells it from one that was made after it was evicted.
const identityBucket = "identity"

func open(path string, readOnly bool) (db *bolt.DB, err error) {
	const everyoneReads, growth = 0o644, 256 << 10
	err = guard(func() (err error) {
		db, err = bolt.Open(path, everyoneReads, &bolt.Options{ReadOnly: readOnly, NoStatistics: true})
		return err
	})
	_, isSystems := errors.AsType[syscall.Errno](err)
	if err != nil && !isSystems {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if err == nil {
		db.AllocSize = growth
	}
	return db, err
}

// isEmpty also holds for a file that another run has only just created.
func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && info.Size() == 0
}

// guard runs bbolt, which trusts its file and panics on a page that makes no sense.
func guard(work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = ErrDamaged
		}
	}()
	return unlessCutShort(work)
}

func unlessCutShort(work func() error) error {
	faulted := true
	err := parallel.Guard(func() error {
		err := work()
		faulted = false
		return err
	})
	if faulted {
		return ErrDamaged
	}
	return err
}

const checksumSize = crc32.Size

// seal appends the checksum of the last size bytes.
func seal(buffer []byte, size int) []byte {
	return binary.LittleEndian.AppendUint32(buffer, crc32.ChecksumIEEE(buffer[len(buffer)-size:]))
}

func unseal(sealed []byte) ([]byte, error) {
	size := len(sealed) - checksumSize
	if size <= 0 || crc32.ChecksumIEEE(sealed[:size]) != binary.LittleEndian.Uint32(sealed[size:]) {
		return nil, ErrDamaged
	}
	return sealed[:size], nil
}

// series is a bucket whose values are numbered from 1. One that does not exist is empty.
type series struct{ bucket *bolt.Bucket }

func seriesOf(tx *bolt.Tx, name string) (s series, err error) {
	err = guard(func() error {
		s.bucket = tx.Bucket([]byte(name))
		return nil
	})
	return s, err
}

func (s series) count() uint32 {
	if s.bucket == nil {
		return 0
	}
	return uint32(s.bucket.Sequence())
}

func keyOf(number uint32) []byte { return binary.BigEndian.AppendUint32(nil, number) }

// raw returns a value that must be there.
func (s series) raw(number uint32) (value []byte, err error) {
	err = guard(func() error {
		if s.bucket != nil {
			value = s.bucket.Get(keyOf(number))
		}
		if value == nil {
			return ErrDamaged
		}
		return nil
	})
	return value, err
}

func (s series) get(number uint32) ([]byte, error) {
	sealed, err := s.raw(number)
	if err != nil {
		return nil, err
	}
	return unseal(sealed)
}

// appendTo adds a value to a series, and returns its number.
func appendTo(tx *bolt.Tx, name string, value []byte) (uint32, error) {
	bucket, err := tx.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return 0, err
	}
	bucket.FillPercent = 1 // nothing is ever inserted between two values
	number, err := bucket.NextSequence()
	if err != nil {
		return 0, err
	}
	return uint32(number), bucket.Put(keyOf(uint32(number)), seal(value, len(value)))
}

func identityOf(tx *bolt.Tx) (string, error) {
	identity, err := seriesOf(tx, identityBucket)
	if err != nil || identity.count() == 0 {
		return "", err
	}
	name, err := identity.get(1)
	return string(name), err
}
