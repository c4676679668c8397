package npm

import (
	"context"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/internal/parallel"
)

// Progress follows downloads. Its methods are called from several goroutines.
type Progress interface {
	// Advance gives the bytes received so far; total is negative if unknown.
	Advance(build Build, received, total int64)
	Finish(build Build)
}

// source says where a build's tarball is and what it must hash to.
func (s *Store) source(ctx context.Context, build Build) (*url.URL, tarball, error) {
	catalog, err := s.Catalog(ctx, build.Platform)
	if err != nil {
		return nil, tarball{}, err
	}
	if !catalog.Has(build.Version) {
		return nil, tarball{}, catalog.unpublishedError(build)
	}
	registry, err := s.registryAddress(ctx)
	if err != nil {
		return nil, tarball{}, err
	}
	published := catalog.tarballs[build.Version]
	// Mirrors often repeat their upstream's addresses; only the user's registry is asked.
	if address, err := url.Parse(published.URL); err == nil && address.Scheme == registry.Scheme && address.Host == registry.Host {
		address.User = registry.User
		return address, published, nil
	}
	name := BaseName(build.Platform)
	return registry.JoinPath(Scope, name, "-", name+"-"+build.Version+".tgz"), published, nil
}

// digest returns the strongest hash that the registry gives, and its expected value.
func (t tarball) digest() (hash.Hash, []byte, error) {
	for field := range strings.FieldsSeq(t.Integrity) {
		if encoded, ok := strings.CutPrefix(field, "sha512-"); ok {
			expected, err := base64.StdEncoding.DecodeString(encoded)
			return sha512.New(), expected, err
		}
	}
	if expected, err := hex.DecodeString(t.SHA1); err == nil && len(expected) == sha1.Size {
		return sha1.New(), expected, nil
	}
	return nil, nil, errors.New("the registry gives no integrity hash for it")
}

func (s *Store) download(ctx context.Context, build Build) error {
	address, published, err := s.source(ctx, build)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	if s.Progress != nil {
		defer s.Progress.Finish(build)
	}
	err = s.Patience.request(ctx, http.MethodGet, address, func(body io.Reader, size int64) error {
		return s.Cache.publish(s.Cache.path(build), func(file *os.File) error {
			if err := receive(s.observed(build, body, size), published, file); err != nil {
				return err
			}
			// Nothing checks the file again, so it must be whole even after a power cut.
			return file.Sync()
		})
	})
	if err != nil {
		return fmt.Errorf("downloading %s: %w", build.Argument(), err)
	}
	return nil
}

func (s *Store) observed(build Build, body io.Reader, size int64) io.Reader {
	if s.Progress == nil {
		return body
	}
	received := int64(0)
	return readerFunc(func(buffer []byte) (int, error) {
		n, err := body.Read(buffer)
		received += int64(n)
		s.Progress.Advance(build, received, size)
		return n, err
	})
}

// receive hashes, inflates and writes on separate goroutines, as inflating alone takes a whole core.
func receive(body io.Reader, published tarball, file *os.File) error {
	digest, expected, err := published.digest()
	if err != nil {
		return err
	}
	compressed, toInflate := io.Pipe()
	inflated, toWrite := io.Pipe()
	err = parallel.Do(
		func() error {
			err := unpackProgram(compressed, toWrite)
			compressed.CloseWithError(err)
			toWrite.CloseWithError(err)
			return err
		},
		func() error {
			err := copyBuffered(toInflate, io.TeeReader(io.LimitReader(body, maxUnpacked), digest))
			toInflate.CloseWithError(err)
			return err
		},
		func() error {
			err := copyBuffered(file, inflated)
			inflated.CloseWithError(err)
			return err
		},
	)
	if err == nil && string(digest.Sum(nil)) != string(expected) {
		return transient{error: errors.New("the tarball does not match the registry's integrity hash")}
	}
	if errors.Is(err, errArchive) {
		return transient{error: err}
	}
	return err
}

// announce says how much is about to be downloaded, if that is a lot. It asks
// for the size of a few of the builds, spread over the list.
func (s *Store) announce(ctx context.Context, missing []Build) {
	const samples, fewestBuilds, large = 5, 2, 200 << 20
	if len(missing) < fewestBuilds {
		return
	}
	sizes := make([]int64, min(samples, len(missing)))
	err := parallel.Limited(len(sizes), len(sizes), func(i int) error {
		address, _, err := s.source(ctx, missing[(2*i+1)*len(missing)/(2*len(sizes))])
		if err != nil {
			return err
		}
		once := Patience{Silence: s.Patience.Silence, Attempts: 1}
		return once.request(ctx, http.MethodHead, address, func(_ io.Reader, size int64) error {
			if sizes[i] = size; size <= 0 {
				return errors.New("no size given")
			}
			return nil
		})
	})
	total := int64(0)
	for _, size := range sizes {
		total += size * int64(len(missing)) / int64(len(sizes))
	}
	switch {
	case err != nil:
		s.Note(fmt.Sprintf("downloading %d releases; the registry does not give their size", len(missing)))
	case total >= large:
		s.Note(fmt.Sprintf("downloading %d releases, about %s; the cache keeps at most %s",
			len(missing), humanize.Bytes(uint64(total)), humanize.Bytes(uint64(s.Cache.Limit))))
	}
}
