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

	"ccassay/internal/cache"
	"ccassay/internal/parallel"
)

// Progress follows downloads. Its methods are called from several goroutines.
type Progress interface {
	// Advance gives the bytes received so far; total is negative if unknown.
	Advance(build Build, received, total int64)
	Finish(build Build)
}

// source is where a build's tarball is, and what the registry says of it.
type source struct {
	tarball
	client  *client
	address *url.URL
}

func (s *Store) sourceOf(ctx context.Context, build Build) (source, error) {
	catalog, err := s.Catalog(ctx, build.Platform)
	if err != nil {
		return source{}, err
	}
	if !catalog.Has(build.Version) {
		return source{}, catalog.unpublishedError(build)
	}
	client, err := s.client()
	if err != nil {
		return source{}, err
	}
	published := catalog.tarballs[build.Version]
	address, err := url.Parse(published.URL)
	// Mirrors often repeat their upstream's addresses; only the user's registry is asked.
	if err != nil || !client.settings.IsOwnHost(address) {
		name := BaseName(build.Platform)
		address = client.settings.Registry.JoinPath(Scope, name, "-", name+"-"+build.Version+".tgz")
	}
	return source{tarball: published, client: client, address: address}, nil
}

// digest returns the strongest hash that the registry gives, and its expected value.
func (t tarball) digest() (hash.Hash, []byte, error) {
	for field := range strings.FieldsSeq(t.Integrity) {
		if encoded, ok := strings.CutPrefix(field, "sha512-"); ok {
			expected, err := base64.StdEncoding.DecodeString(encoded)
			return sha512.New(), expected, err
		}
	}
	expected, err := hex.DecodeString(t.SHA1)
	if err == nil && len(expected) == sha1.Size {
		return sha1.New(), expected, nil
	}
	return nil, nil, errors.New("the registry gives no integrity hash for it")
}

func (s *Store) download(ctx context.Context, build Build, releases cache.Area) error {
	from, err := s.sourceOf(ctx, build)
	if err != nil {
		return err
	}
	// Only the main package is marked, and its list has been fetched by now.
	if main, _ := s.Catalog(ctx, Script); main != nil && main.Deprecated[build.Version] != "" {
		s.Note(build.Version + " is deprecated: " + main.Deprecated[build.Version])
	}
	ctx, stop := Interruptible(ctx)
	defer stop()
	if s.Progress != nil {
		defer s.Progress.Finish(build)
	}
	s.RemoveUnattributed()
	err = from.client.request(ctx, s.Patience, http.MethodGet, from.address, func(body io.Reader, size int64) error {
		return releases.WriteFile(build.String(), func(file *os.File) error {
			version, err := receive(s.observed(build, body, size), from.tarball, file)
			if err == nil && version != "" && version != build.Version {
				return fmt.Errorf("the registry's tarball holds version %s", version)
			}
			return err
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
// It returns the version that the package states.
func receive(body io.Reader, published tarball, file *os.File) (version string, err error) {
	digest, expected, err := published.digest()
	if err != nil {
		return "", err
	}
	compressed, toInflate := io.Pipe()
	inflated, toWrite := io.Pipe()
	err = parallel.Do(
		func() (err error) {
			version, err = unpackProgram(compressed, toWrite)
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
		return "", transient{error: errors.New("the tarball does not match the registry's integrity hash")}
	}
	if errors.Is(err, errArchive) {
		return "", transient{error: err}
	}
	return version, err
}
