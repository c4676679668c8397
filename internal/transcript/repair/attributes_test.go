//go:build unix

package repair

import (
	"errors"
	"testing"

	"github.com/pkg/xattr"

	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
)

func TestExtendedAttributesAreKept(t *testing.T) {
	path := transcripttest.Edited(t).Save()
	err := xattr.Set(path, "user.colour", []byte("red\x00"))
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip("this file system has no extended attributes")
	}
	expect.NoError(errors.Join(err, xattr.Set(path, "user.empty", nil)))
	expect.Equal(t, repair(t, path).Written, true)
	expect.Equal(t, expect.Must(Restore(t.Context(), path)).Records, 2)
	expect.Equal(t, string(expect.Must(xattr.Get(path, "user.colour"))), "red\x00")
	expect.Equal(t, len(expect.Must(xattr.Get(path, "user.empty"))), 0)
}
