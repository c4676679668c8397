// Package npmtest makes tarballs, and serves them as an npm registry on loopback.
package npmtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"testing"
)

// Entry is a file in a tarball or, with a target, a symbolic link.
type Entry struct {
	Name, Content, Target string
}

// Manifest is the package.json of a version of the main package.
func Manifest(version string) Entry {
	return Entry{Name: "package/package.json", Content: fmt.Sprintf(`{"name":"@anthropic-ai/claude-code","version":%q}`, version)}
}

// Placeholder is what the wrapper package holds until its install script has run.
var Placeholder = Entry{Name: "package/bin/claude.exe", Content: "echo the executable is not installed\nexit 1\n"}

// Tar archives the entries.
func Tar(t testing.TB, entries ...Entry) []byte {
	t.Helper()
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, entry := range entries {
		header := &tar.Header{Name: entry.Name, Size: int64(len(entry.Content)), Mode: 0o644, Linkname: entry.Target}
		if entry.Target != "" {
			header.Typeflag = tar.TypeSymlink
		}
		err := writer.WriteHeader(header)
		if _, failure := writer.Write([]byte(entry.Content)); errors.Join(err, failure) != nil {
			t.Fatal(err, failure)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// Gzip compresses content.
func Gzip(t testing.TB, content []byte) []byte {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if _, err := writer.Write(content); errors.Join(err, writer.Close()) != nil {
		t.Fatal("cannot compress: ", err)
	}
	return compressed.Bytes()
}

// Tarball is what npm publishes.
func Tarball(t testing.TB, entries ...Entry) []byte { return Gzip(t, Tar(t, entries...)) }
