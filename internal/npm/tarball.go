package npm

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/klauspost/compress/gzip"
)

// ProgramFiles are the names that the program has at the top of a package.
var ProgramFiles = []string{"claude", "claude.exe", "cli.js", "cli.mjs"}

// WrapperFile is where the wrapper package's install script puts the executable.
const WrapperFile = "bin/claude.exe"

const (
	// maxUnpacked bounds what a tarball may inflate to.
	maxUnpacked = 2 << 30
	maxManifest = 1 << 20
	bufferSize  = 1 << 20
)

// IsTarball goes by the first bytes of a regular file, not by its name.
func IsTarball(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const gzipMagic = "\x1f\x8b"
	var start [len(gzipMagic)]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == gzipMagic
}

// VersionInName returns the version in a file name such as npm pack gives, or the empty text.
func VersionInName(path string) string {
	name, isTarball := strings.CutSuffix(filepath.Base(path), ".tgz")
	version := name[strings.LastIndexByte(name, '-')+1:]
	if !isTarball || !strings.Contains(name, BaseName(Script)) || !IsVersion(version) {
		return ""
	}
	return version
}

// Unpack puts the program of a tarball on disk into a temporary file.
func (s *Store) Unpack(ctx context.Context, path string) (Loan, error) {
	archive, err := os.Open(path)
	if err != nil {
		return Loan{}, err
	}
	defer archive.Close()
	ctx, stop := Interruptible(ctx)
	defer stop()
	untilInterrupted := readerFunc(func(buffer []byte) (int, error) {
		if ctx.Err() != nil {
			return 0, transient{error: context.Cause(ctx)}
		}
		return archive.Read(buffer)
	})
	var loan Loan
	loan.Path, err = s.Cache.TemporaryFile(func(file *os.File) (err error) {
		loan.Build.Version, err = unpackProgram(untilInterrupted, file)
		return err
	})
	if err != nil {
		return Loan{}, err
	}
	// A closed stdout would otherwise kill the process and leave the file behind.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	loan.Return = func() {
		_ = os.Remove(loan.Path)
		signal.Stop(closedPipe)
	}
	return loan, nil
}

// unpackProgram copies the program out of an npm tarball, and returns the version that its
// package.json states, if any. No name in the archive is ever used as a path.
func unpackProgram(compressed io.Reader, program io.Writer) (version string, err error) {
	inflated, err := gzip.NewReader(bufio.NewReaderSize(compressed, bufferSize))
	if err != nil {
		return "", badArchive(err)
	}
	tooLarge := fmt.Errorf("the tarball unpacks to more than the limit of %d GiB", maxUnpacked>>30)
	bounded := &io.LimitedReader{R: inflated, N: maxUnpacked}
	archive := tar.NewReader(bounded)
	var manifest bytes.Buffer
	found := false
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return "", badArchive(err)
		}
		if header.Size > bounded.N {
			return "", tooLarge
		}
		_, name, _ := strings.Cut(strings.TrimPrefix(header.Name, "./"), "/")
		switch {
		case header.Typeflag != tar.TypeReg:
		case name == "package.json":
			manifest.Reset()
			_, err = io.Copy(&manifest, io.LimitReader(archive, maxManifest))
		case !found && slices.Contains(ProgramFiles, name):
			found = true
			err = copyBuffered(program, archive)
		}
		if err != nil {
			return "", badArchive(err)
		}
	}
	// The gzip checksum comes after the end of the archive.
	if _, err := io.Copy(io.Discard, bounded); err != nil {
		return "", badArchive(err)
	}
	switch {
	case bounded.N == 0:
		return "", tooLarge
	case !found:
		return "", NoProgramError(&manifest)
	}
	return readManifest(&manifest).Version, nil
}

// copyBuffered writes in large pieces, whatever sizes the reader returns.
func copyBuffered(to io.Writer, from io.Reader) error {
	// The wrapper hides ReadFrom, which would bypass the buffer.
	buffered := bufio.NewWriterSize(struct{ io.Writer }{to}, bufferSize)
	if _, err := buffered.ReadFrom(from); err != nil {
		return err
	}
	return buffered.Flush()
}

// errArchive is a fault in the bytes of a tarball, as opposed to the disk or the network.
var errArchive = errors.New("truncated or damaged tarball")

func badArchive(err error) error {
	_, fromDisk := errors.AsType[*os.PathError](err)
	_, fromNetwork := errors.AsType[transient](err)
	if fromDisk || fromNetwork {
		return err
	}
	return fmt.Errorf("%w: %w", errArchive, err)
}

type packageManifest struct{ Name, Version string }

// readManifest gives the zero value for a package.json that states no version.
func readManifest(manifest io.Reader) packageManifest {
	var described packageManifest
	err := json.NewDecoder(io.LimitReader(manifest, maxManifest)).Decode(&described)
	if err != nil || !IsVersion(described.Version) {
		return packageManifest{}
	}
	return described
}

// ErrWrapper means the main package of a release whose executable is published apart.
var ErrWrapper = errors.New("this is the npm wrapper")

// NoProgramError says where the program of a package that holds none is, going by its package.json.
func NoProgramError(manifest io.Reader) error {
	described := readManifest(manifest)
	if described.Name != Scope+"/"+BaseName(Script) || described.Version == "" {
		return errors.New("the package holds no cli.js and no claude executable")
	}
	return fmt.Errorf("%w, and its executable is in the package %s/%s; pass %s@%s to download it",
		ErrWrapper, Scope, BaseName(HostPlatform()), described.Version, HostPlatform())
}
